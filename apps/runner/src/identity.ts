import { hostname } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '#refusal';
import type { RunnerFolder } from './disk/runner-folder.js';
import { openGateway, type Server } from './gateway-client.js';
import { StateFile } from './state-file.js';

interface StoredIdentity {
  credential?: string;
  /** The operator has agreed to jobs that run without a sandbox. */
  unsandboxed?: boolean;
  /** The operator has also agreed to agents that act without asking. */
  disposable?: boolean;
}

/** What a runner remembers of itself from one start to the next. */
export class Identity {
  private readonly file: StateFile<StoredIdentity>;

  constructor(folder: RunnerFolder) {
    this.file = new StateFile(join(folder.path, 'identity.json'));
  }

  read(): StoredIdentity {
    return this.file.read() ?? {};
  }

  update(change: StoredIdentity): void {
    this.file.write({ ...this.read(), ...change }, { flush: true });
  }

  /** Trades the token for a credential, and stores that. `renamedTo` is set if the name was taken. */
  async enrol(server: Server, token?: string, name = hostname()) {
    if (!token) {
      const sentence =
        'This runner has not enrolled yet; pass --token with a token from `yardmaster runner token`.';
      throw new Refusal('UNAUTHENTICATED', 'NOT_ENROLLED', sentence);
    }
    const gateway = openGateway(server);
    const { credential, runner } = await gateway.fleet
      .enrol({ token, name })
      .finally(gateway.close);
    this.update({ credential });
    return { credential, renamedTo: runner?.name === name.trim() ? undefined : runner?.name };
  }
}
