import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '#installation';

const READY_WITHIN_MS = 180_000;

/** A replica of a service, or a runner: one `yardmaster` process, which faults are done to. */
export class Member {
  ready = false;
  /** How it ended, each time that nobody had asked it to. */
  crashes = [];
  #child;
  #exited;
  #ending = false;
  #closed = false;

  constructor({ name, args, env, monitor, logs }) {
    Object.assign(this, { name, args, monitor, log: join(logs, `${name}.log`) });
    this.env = { ...env, YARDMASTER_MONITOR_LISTEN: monitor };
  }

  async start() {
    this.#spawn();
    const deadline = Date.now() + READY_WITHIN_MS;
    while (!this.#closed && !(await this.#answersReady())) {
      if (Date.now() > deadline) throw new Error(`${this.name} is not ready; see ${this.log}.`);
      await sleep(200);
    }
    this.ready = true;
  }

  async end(signal) {
    this.ready = false;
    this.#ending = true;
    this.#child?.kill(signal);
    await this.#exited;
  }

  pause() {
    this.ready = false;
    this.#child.kill('SIGSTOP');
  }

  resume() {
    this.#child.kill('SIGCONT');
    this.ready = true;
  }

  close() {
    this.#closed = true;
    return this.end('SIGKILL');
  }

  #spawn() {
    if (this.#closed) return;
    const log = openSync(this.log, 'a');
    const args = [packagePath('bin/yardmaster.js'), ...this.args];
    // In a session of its own, Ctrl-C reaches only the rig, which ends everything in order.
    const options = { env: this.env, stdio: ['ignore', log, log], detached: true };
    this.#child = spawn(process.execPath, args, options);
    closeSync(log);
    this.#ending = false;
    this.#exited = once(this.#child, 'exit').then(([code, signal]) => {
      if (this.#ending) return;
      this.crashes.push(signal ?? `exit code ${code}`);
      this.#spawn();
    });
  }

  #answersReady() {
    const signal = AbortSignal.timeout(5000);
    return fetch(`http://${this.monitor}/readyz`, { signal }).then(
      async (response) => (await response.text()) === 'ready\n',
      () => false,
    );
  }
}
