import { copyFile, mkdir, open, readFile, rename, stat, truncate } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Loop } from '#loop';
import { Refusal } from '#refusal';
import { GRACE_MS } from './processes.js';
import type { Progress } from './programs.js';
import { type Command, type Exit, spawnCommand } from './spawn.js';

/** Recovery after a crash replays at most `max_wal_size`, which a slow disk manages in this time. */
const READY_WITHIN_MS = 5 * 60_000;

const LOG_LIMIT_BYTES = 10 * 2 ** 20;
const LOG_CHECK_MS = 10_000;

export interface ServerOptions {
  /** This server's own folder, for its data and its log. The caller must be its only user. */
  folder: string;
  port: number;
  password: string;
  progress?: Progress;
}

export interface Server {
  url: string;
  /** Ends what an earlier run left behind, and resolves once the server accepts connections. */
  start(): Promise<RunningServer>;
}

export interface RunningServer {
  pid: number;
  /** This promise never rejects. */
  exited: Promise<Exit>;
  stop(): Promise<void>;
}

/**
 * Makes the folder, and returns the name that marks its processes. No other folder has this name:
 * a copy has another inode, and an inode is not reused while a server is still running inside it.
 */
export async function claimFolder(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { dev, ino } = await stat(folder, { bigint: true });
  return `yardmaster-${dev}-${ino}`;
}

interface Launch {
  title: string;
  command: Command;
  port: number;
  log: string;
  /** What the server logs once it accepts connections. */
  readyLine: string;
}

export async function launch({ title, command, port, log, readyLine }: Launch) {
  await rename(log, `${log}.previous`).catch(() => undefined);
  const { child, exited } = await spawnCommand(command, await open(log, 'a', 0o600));
  limitLog(log, exited);
  const stop = async () => {
    // SIGINT is Postgres's fast shutdown. On SIGTERM it would wait for every client to leave.
    child.kill('SIGINT');
    const force = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
    await exited;
    clearTimeout(force);
  };

  const deadline = Date.now() + READY_WITHIN_MS;
  while (!(await readFile(log, 'utf8')).includes(readyLine)) {
    if ((await Promise.race([exited, sleep(20)])) || Date.now() > deadline) {
      await stop();
      throw await failureToStart(title, log, port);
    }
  }
  return { pid: child.pid as number, exited, stop } satisfies RunningServer;
}

export async function failureToStart(title: string, log: string, port: number): Promise<Refusal> {
  const said = await readFile(log, 'utf8');
  if (/address already in use/i.test(said)) {
    return new Refusal(
      'FAILED_PRECONDITION',
      'PORT_IN_USE',
      `${title} cannot listen on port ${port}, which is in use; stop the program that holds it, or choose another port.`,
    );
  }
  const cause =
    /(?:FATAL:|PANIC:|error:|\[FTL\]) +(.*)/.exec(said)?.[1] ??
    (said.trim().split('\n').at(-1) || 'it gave no reason');
  return new Refusal(
    'FAILED_PRECONDITION',
    'SERVER_DID_NOT_START',
    `${title} did not start (${cause}); see ${log}, put that right and start again.`,
  );
}

/**
 * Moves what a full log holds to its `.previous`, until the server has exited. The server keeps the
 * file open, so it is copied and emptied in place, and a line written in between is lost.
 */
export function limitLog(log: string, exited: Promise<unknown>, checkMs = LOG_CHECK_MS): void {
  const check = async () => {
    if ((await stat(log)).size <= LOG_LIMIT_BYTES) return;
    await copyFile(log, `${log}.previous`).finally(() => truncate(log));
  };
  const loop = new Loop(check, { periodMs: checkMs, onError: () => undefined });
  loop.wake();
  void exited.then(() => loop.stop());
}
