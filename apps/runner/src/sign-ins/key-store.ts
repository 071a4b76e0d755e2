import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RunnerFolder } from '../disk/runner-folder.js';
import { StateFile } from '../state-file.js';
import { badSetting, type StoredKeys } from './sign-in.js';

export const isKey = (value: unknown) => typeof value === 'string' && /^[!-~]+$/.test(value);

/** The keys that `yardmaster agent login` has stored for one program. Only the runner's user can read them. */
export class KeyStore {
  private readonly file: StateFile<StoredKeys>;

  constructor(
    folder: RunnerFolder,
    private readonly program: string,
  ) {
    this.file = new StateFile(join(folder.signIns, `${program}.json`));
  }

  read(): StoredKeys {
    try {
      const keys = this.file.read() ?? {};
      if (Object.values(keys).every(isKey)) return keys;
    } catch {
      // A parser's message could quote the key, so it is not passed on.
    }
    throw badSetting(
      `The key stored for ${this.program} cannot be read; as the runner's user, run \`yardmaster agent logout ${this.program}\` and log in again.`,
    );
  }

  /** When a key was last stored, in epoch milliseconds, or 0. */
  get changedAt(): number {
    return statSync(this.file.path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  write(keys: StoredKeys): void {
    if (Object.keys(keys).length > 0) this.file.write(keys, { flush: true });
    else rmSync(this.file.path, { force: true });
  }
}
