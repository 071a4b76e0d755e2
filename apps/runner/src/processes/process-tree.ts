import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { trySignal } from '#signals';
import { GRACE_MS } from '../holder-protocol.js';
import { VARIABLES_FD } from '../sandbox/environment.js';
import type { Confinement } from '../sandbox/sandbox.js';

// A shell runs the program. On descriptor 3 it prints an empty line before, and the exit code after.
// In a sandbox it then stays, because bubblewrap would kill what is left the moment it went. Without
// one, a second shell kills the process group if the holder dies, as bubblewrap does by itself.
const RUN = 'echo >&3; "$@" 3>&-';
const IN_SANDBOX = `trap : TERM; ${RUN}; code=$?; trap '' TERM; echo $code >&3; read -r _ <&3`;
const UNCONFINED = `{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 & ${RUN}; echo $? >&3`;

/** An idle sandbox has two processes: bubblewrap's own first one, and the shell above. */
const SANDBOX_PROCESSES = 2;
const KILLED = 137;

/** A program and everything that it starts. */
export class ProcessTree {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** The exit code of the program itself. */
  readonly exited: Promise<number>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly sandboxed: boolean;

  /** `onStart` is called when the sandbox is ready and the program starts. */
  constructor(
    argv: string[],
    { prefix, limiter = [], folder, env }: Confinement,
    onStart: () => void,
  ) {
    this.sandboxed = prefix.length > 0;
    const [program, ...args] = [
      ...limiter,
      ...prefix,
      'sh',
      '-c',
      this.sandboxed ? IN_SANDBOX : UNCONFINED,
    ];
    this.child = spawn(program, [...args, 'sh', ...argv], {
      cwd: folder,
      // A variable such as LD_PRELOAD must not act on the programs that make the sandbox.
      env: this.sandboxed ? { PATH: process.env.PATH } : env,
      detached: true,
      stdio: Array<'pipe'>(this.sandboxed ? VARIABLES_FD + 1 : VARIABLES_FD).fill('pipe'),
    });
    const variables = Object.entries(env).map(([name, value]) => `--setenv\0${name}\0${value}\0`);
    (this.child.stdio[VARIABLES_FD] as Writable | undefined)
      ?.on('error', () => undefined)
      .end(variables.join(''));
    ({ stdin: this.stdin, stdout: this.stdout, stderr: this.stderr } = this.child);
    // A program need not read its input.
    this.stdin.on('error', () => undefined);
    this.exited = new Promise((resolve, reject) => {
      this.child.on('error', reject).on('exit', (code) => code !== 0 && resolve(code ?? KILLED));
      this.child.stdio[3]?.once('data', onStart).on('data', (printed: Buffer) => {
        const code = Number.parseInt(printed.toString());
        if (!Number.isNaN(code)) resolve(code);
      });
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Sends SIGTERM, and SIGKILL after the grace period. Resolves when the last output has been read. */
  async end(): Promise<void> {
    const { pid } = this.child;
    if (!pid) return;
    const deadline = Date.now() + GRACE_MS;
    for (const target of this.living(pid)) trySignal(target, 'SIGTERM');
    while (this.living(pid).length > 0 && Date.now() < deadline) await sleep(20);
    trySignal(-pid, 'SIGKILL');
    // Without a sandbox, a daemon may have left the group and kept the pipes.
    const timeout = { signal: AbortSignal.timeout(1000), writable: false };
    await Promise.allSettled([finished(this.stdout, timeout), finished(this.stderr, timeout)]);
  }

  private living(pid: number): number[] {
    if (!this.sandboxed) return trySignal(-pid, 0) ? [-pid] : [];
    const all = this.child.exitCode === null ? descendants(pid) : [];
    return all.length > SANDBOX_PROCESSES ? all : [];
  }
}

/** A sandbox has a process namespace, so even a daemon stays among its descendants. */
function descendants(root: number): number[] {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: parentOf(name) }));
  const below = (ancestor: number): number[] =>
    parents.filter(({ parent }) => parent === ancestor).flatMap(({ pid }) => [pid, ...below(pid)]);
  return below(root);
}

function parentOf(pid: string): number | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]);
  } catch {
    return undefined;
  }
}
