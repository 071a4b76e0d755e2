import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnerFolder } from './runner-folder.js';

const POLL_MS = 1000;
const LEAST_BYTES = 1024 * 1024;

/** Repeats a step for as long as it fails on a full disk. */
export async function retryWhileDiskFull<T>(
  folder: RunnerFolder,
  signal: AbortSignal,
  step: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const wasFull = await isDiskFull(folder.path);
    try {
      return await step();
    } catch (error) {
      // Git often says only what it could not write, so the disk is measured too.
      const named = /no space left on device/i.test((error as Error).message);
      if (!named && !wasFull && !(await isDiskFull(folder.path))) throw error;
    }
    do await sleep(POLL_MS, undefined, { signal });
    while (await isDiskFull(folder.path));
  }
}

export async function isDiskFull(path: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(path);
  return bavail * bsize < LEAST_BYTES;
}
