import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { trySignal } from '#signals';
import type { Hierarchy } from './hierarchy.js';

/**
 * Commands run one level below the limits. A job can mount the cgroup that it is in, and its user
 * owns the files there, so it could otherwise raise them.
 */
const INNER = 'commands';
const REMOVAL_MS = 5000;

/** Joins a cgroup for each argument up to `--`, and then becomes the command. */
const JOIN = 'while [ "$1" != -- ]; do echo 0 >"$1" || exit 125; shift; done; shift; exec "$@"';

/** 0 turns a limit off. */
export interface LimitValues {
  memoryMb: number;
  processes: number;
}

/** The cgroup of one job's commands, as plain data that the runner and the holder share. */
export type JobCgroup = Hierarchy & LimitValues;

const foldersOf = ({ memory, pids }: JobCgroup) => [...new Set([memory, pids])];

export function createCgroup(cgroup: JobCgroup): void {
  const { version, memory, pids, memoryMb, processes } = cgroup;
  for (const folder of foldersOf(cgroup)) mkdirSync(join(folder, INNER), { recursive: true });
  if (processes) writeFileSync(join(pids, 'pids.max'), `${processes}`);
  if (!memoryMb) return;
  const bytes = `${memoryMb * 2 ** 20}`;
  writeFileSync(join(memory, version === 1 ? 'memory.limit_in_bytes' : 'memory.max'), bytes);
  // With swap, a job past its limit would crawl on. Not every kernel accounts for swap.
  const swap = join(memory, version === 1 ? 'memory.memsw.limit_in_bytes' : 'memory.swap.max');
  if (existsSync(swap)) writeFileSync(swap, version === 1 ? bytes : '0');
}

/** What goes before a command line, so that the command starts in the cgroup. */
export function launcherOf(cgroup: JobCgroup): string[] {
  // A thread that moves itself through `tasks` does not wait for the kernel's lock on all processes.
  const file = cgroup.version === 1 ? 'tasks' : 'cgroup.procs';
  const files = foldersOf(cgroup).map((folder) => join(folder, INNER, file));
  return ['/bin/sh', '-c', JOIN, 'sh', ...files, '--'];
}

/** What the kernel has done to the job, as a sentence that begins with its `title`. */
export function limitReached(cgroup: JobCgroup, title: string): string | undefined {
  const { version, memory, pids, memoryMb, processes } = cgroup;
  const raise = (key: string) => `raise "limits.${key}" in the runner's runner.json`;
  if (count(memory, version === 1 ? 'memory.oom_control' : 'memory.events', 'oom_kill')) {
    // The kernel also counts the processes that it ends because the whole machine is short.
    const atLimit =
      version === 1
        ? count(memory, 'memory.failcnt') || count(memory, 'memory.memsw.failcnt')
        : count(memory, 'memory.events', 'oom');
    return atLimit
      ? `The ${title} reached its memory limit of ${memoryMb} MB, so the kernel ended one of its processes; make it use less, or ${raise('memoryMb')}.`
      : `The runner ran out of memory, so the kernel ended a process of the ${title}; give the runner more memory, or fewer slots.`;
  }
  if (processes && count(pids, 'pids.events', 'max')) {
    return `The ${title} reached its limit of ${processes} processes and threads, so the kernel refused it another; make it start fewer, or ${raise('processes')}.`;
  }
  return undefined;
}

/** Kernels differ over whether an event counts where it happened, or where the limit is set. */
function count(folder: string, file: string, counter?: string): number {
  const pattern = new RegExp(`^${counter ? `${counter} ` : ''}(\\d+)$`, 'm');
  const counts = [folder, join(folder, INNER)].map((each) => pattern.exec(read(each, file))?.[1]);
  return Math.max(...counts.map((each) => Number(each ?? 0)));
}

function read(folder: string, file: string): string {
  try {
    return readFileSync(join(folder, file), 'utf8');
  } catch {
    return '';
  }
}

/** Kills what is left of the job, and removes its cgroup. It does nothing if that is gone. */
export async function removeCgroup(cgroup: JobCgroup): Promise<void> {
  const deadline = Date.now() + REMOVAL_MS;
  for (;;) {
    try {
      return foldersOf(cgroup).forEach(removeFolder);
    } catch (error) {
      // A process leaves its cgroup a moment after it was killed.
      if (Date.now() > deadline) throw error;
      await sleep(10);
    }
  }
}

function removeFolder(folder: string): void {
  if (!existsSync(folder)) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeFolder(join(folder, entry.name));
  }
  // A process of another namespace is listed as 0, which to `kill` means the caller's own group.
  const left = read(folder, 'cgroup.procs').split('\n').map(Number);
  for (const pid of left) if (pid > 0) trySignal(pid, 'SIGKILL');
  rmdirSync(folder);
}
