import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Refusal } from '#refusal';
import { byShortPath, dial } from './socket.js';

/** The lock is a listening socket, which ends with its process however that dies. */
export async function lockFolder(folder: string): Promise<() => void> {
  const path = join(folder, 'runner.sock');
  const owner = await dial(path);
  if (owner) {
    owner.destroy();
    throw new Refusal(
      'FAILED_PRECONDITION',
      'RUNNER_RUNNING',
      `Another runner is using ${folder}; stop it, or give this one its own YARDMASTER_HOME.`,
    );
  }
  await rm(path, { force: true });
  const server = createServer((socket) => socket.destroy());
  await byShortPath(path, (short) => once(server.listen(short), 'listening'));
  return () => server.close();
}
