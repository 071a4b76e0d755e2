import { randomBytes } from 'node:crypto';
import { on } from 'node:events';
import { renameSync, watch } from 'node:fs';
import { join, relative } from 'node:path';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import { packagePath } from '#installation';
import type { AttemptFolder } from '../disk/attempt-folder.js';
import type { RunnerFolder } from '../disk/runner-folder.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { HolderClient } from './holder-client.js';
import { sessionName, tmux } from './tmux.js';

const HOLDER = packagePath('dist/apps/runner/src/holder/main.js');
const START_TIMEOUT_MS = 60_000;

/** In a burst, more parallel starts would only slow one another past the timeout. */
const STARTS_AT_ONCE = 4;

interface Spare {
  name: string;
  socket: string;
  client: HolderClient;
  programs: Sandbox['programs'];
}

/** Starts holders in tmux, and keeps one ready, because Node takes longer to start than a job. */
export class HolderPool {
  private readonly starts = pLimit(STARTS_AT_ONCE);
  private spare?: Promise<Spare | undefined>;
  private closed = false;

  constructor(
    private readonly folder: RunnerFolder,
    private readonly program: string,
    private readonly sandbox: Sandbox,
  ) {}

  /** Starts a spare holder. A failure is ignored, because the next job tries again and reports it. */
  warm(): void {
    if (!this.closed) this.spare ??= this.start().catch(() => undefined);
  }

  /**
   * Moves a holder's socket into the attempt's folder, which records that it has been started.
   * `allowed` is awaited at the last moment, after any wait for a holder.
   */
  async take(attempt: AttemptFolder, allowed: () => Promise<void>): Promise<HolderClient> {
    const spare = this.spare;
    this.spare = undefined;
    const ready = await spare;
    // A holder from before the sandbox was mended has made no network of its own.
    const fits = ready?.client.alive && ready.programs === this.sandbox.programs;
    if (!fits) ready?.client.close();
    const { name, socket, client } = fits ? ready : await this.start();
    await allowed().catch((error: unknown) => {
      client.close();
      throw error;
    });
    renameSync(socket, attempt.socket);
    // Until the job is under way, other processes would only compete with it for the processor.
    void client.heard().then(() => {
      // The name only helps people who attach, so the job does not fail with it.
      const args = ['rename-session', '-t', `=${name}`, sessionName(attempt.job.card, attempt.id)];
      tmux(this.program, this.folder, args).catch(() => undefined);
      this.warm();
    });
    return client;
  }

  async close(): Promise<void> {
    this.closed = true;
    (await this.spare)?.client.close();
  }

  /** This retries, because a tmux server that is exiting with its last session refuses a new one. */
  private start(): Promise<Spare> {
    return this.starts(() => pRetry(() => this.startOnce(), { retries: 2, minTimeout: 50 }));
  }

  private async startOnce(): Promise<Spare> {
    const name = `spare-${randomBytes(4).toString('hex')}`;
    const socket = join(this.folder.holders, name);
    const { programs } = this.sandbox;
    const watcher = watch(this.folder.holders);
    try {
      const changes = on(watcher, 'change', { signal: AbortSignal.timeout(START_TIMEOUT_MS) });
      // Node reads further certificates only as it starts.
      const certificates = `NODE_EXTRA_CA_CERTS=${process.env.NODE_EXTRA_CA_CERTS ?? ''}`;
      const { bwrap = '', nsenter = '' } = programs ?? {};
      const args = [relative(this.folder.path, socket), bwrap, nsenter];
      const holder = ['env', certificates, process.execPath, HOLDER, ...args];
      await tmux(this.program, this.folder, ['new-session', '-d', '-s', name, ...holder]);
      for await (const [, changed] of changes) if (changed === name) break;
    } finally {
      watcher.close();
    }
    const client = await HolderClient.dial(socket);
    if (!client) throw new Error('a holder exited as soon as it had started');
    client.send({ type: 'attach' });
    return { name, socket, client, programs };
  }
}
