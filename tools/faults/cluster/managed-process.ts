import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '#installation';

const READY_WITHIN_MS = 180_000;

interface ProcessOptions {
  name: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** The address of its readiness probe. */
  monitor: string;
  /** The folder for its log. */
  logs: string;
}

/** One `yardmaster` process, a replica or a runner, that faults can kill and pause. */
export class ManagedProcess {
  readonly name: string;
  ready = false;
  /** The signal or exit code of each time that it ended without being asked to. */
  readonly crashes: string[] = [];
  private readonly log: string;
  private child?: ChildProcess;
  private exited?: Promise<void>;
  private ending = false;
  private closed = false;

  constructor(private readonly options: ProcessOptions) {
    this.name = options.name;
    this.log = join(options.logs, `${options.name}.log`);
  }

  async start() {
    this.spawn();
    const deadline = Date.now() + READY_WITHIN_MS;
    while (!this.closed && !(await this.answersReady())) {
      if (Date.now() > deadline) throw new Error(`${this.name} is not ready; see ${this.log}.`);
      await sleep(200);
    }
    this.ready = true;
  }

  async end(signal: NodeJS.Signals) {
    this.ready = false;
    this.ending = true;
    this.child?.kill(signal);
    await this.exited;
  }

  pause() {
    this.ready = false;
    this.child?.kill('SIGSTOP');
  }

  resume() {
    this.child?.kill('SIGCONT');
    this.ready = true;
  }

  close() {
    this.closed = true;
    return this.end('SIGKILL');
  }

  private spawn() {
    if (this.closed) return;
    const log = openSync(this.log, 'a');
    const { args, env, monitor } = this.options;
    // The process is detached so that Ctrl-C reaches only the fault run, which ends everything in order.
    this.child = spawn(process.execPath, [packagePath('bin/yardmaster.js'), ...args], {
      env: { ...env, YARDMASTER_MONITOR_LISTEN: monitor },
      stdio: ['ignore', log, log],
      detached: true,
    });
    closeSync(log);
    this.ending = false;
    this.exited = once(this.child, 'exit').then(([code, signal]: (string | null)[]) => {
      if (this.ending) return;
      this.crashes.push(signal ?? `exit code ${code}`);
      this.spawn();
    });
  }

  private answersReady() {
    const signal = AbortSignal.timeout(5000);
    return fetch(`http://${this.options.monitor}/readyz`, { signal }).then(
      async (response) => (await response.text()) === 'ready\n',
      () => false,
    );
  }
}
