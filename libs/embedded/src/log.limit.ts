import { copyFile, stat, truncate } from 'node:fs/promises';
import { Loop } from '#loop';

const LIMIT_BYTES = 10 * 2 ** 20;
const CHECK_MS = 10_000;

/**
 * Moves what a full log holds to its `.previous`, until the server has exited. The server keeps the
 * file open, so it is copied and emptied in place, and a line written in between is lost.
 */
export function limitLog(log: string, exited: Promise<unknown>, checkMs = CHECK_MS): void {
  const check = async () => {
    if ((await stat(log)).size <= LIMIT_BYTES) return;
    await copyFile(log, `${log}.previous`).finally(() => truncate(log));
  };
  const loop = new Loop(check, { periodMs: checkMs, onError: () => undefined });
  loop.wake();
  void exited.then(() => loop.stop());
}
