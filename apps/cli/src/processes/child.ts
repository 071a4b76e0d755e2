import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { LogFile } from './log-file.js';
import { describeExit, type Launched } from './supervised.js';

export interface ChildReport {
  ready?: true;
  problem?: string;
}

const PROGRAM = fileURLToPath(new URL('child-main.js', import.meta.url));

/** How long a child may take to stop before it is killed, which loses nothing acknowledged. */
function killAfterMs(env: NodeJS.ProcessEnv): number {
  const graceMs = Number(env.YARDMASTER_SHUTDOWN_GRACE_MS) || 10_000;
  return (Number(env.YARDMASTER_SHUTDOWN_DELAY_MS) || 0) + graceMs + 5000;
}

interface ChildOptions {
  names: string[];
  env: NodeJS.ProcessEnv;
  log: LogFile;
  /** The child loads its code at once, and starts when the settings have resolved. */
  settings: Promise<object>;
}

/** Starts services or a runner in a process of their own. */
export function launchChild({ names, env, log, settings }: ChildOptions): Launched {
  // The child has its own process group, so only the supervisor gets Ctrl-C, and stops it in order.
  const child = fork(PROGRAM, names, {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  child.stdout?.on('data', log.append);
  child.stderr?.on('data', log.append);

  let problem: string | undefined;
  const exited = new Promise<Error>((resolve) => {
    child.on('error', resolve);
    child.on('exit', (code, signal) => {
      // A report that was sent just before the exit may be waiting to be read.
      setImmediate(() => resolve(new Error(problem ?? describeExit({ code, signal }))));
    });
  });
  const ready = new Promise<void>((resolve, reject) => {
    child.on('message', (report: ChildReport) => {
      if (report.ready) resolve();
      problem ??= report.problem;
    });
    settings.then((message) => child.send(message, () => undefined), reject);
    void exited.then(reject);
  });

  async function stop(): Promise<void> {
    child.kill('SIGTERM');
    const force = setTimeout(() => child.kill('SIGKILL'), killAfterMs(env));
    await exited;
    clearTimeout(force);
  }
  return { pid: child.pid, ready, exited, stop };
}
