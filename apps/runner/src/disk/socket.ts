import { once } from 'node:events';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '#refusal';

/** A socket's path may be only about 100 bytes long, so this reaches it through a temporary link. */
async function byShortPath<T>(path: string, use: (short: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'ym-'));
  try {
    await symlink(dirname(path), join(folder, 'to'));
    return await use(join(folder, 'to', basename(path)));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Resolves to nothing if no process listens there. */
export function dial(path: string): Promise<Socket | undefined> {
  return byShortPath(path, async (short) => {
    const socket = connect(short);
    try {
      await once(socket, 'connect');
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(code)) return undefined;
      throw error;
    }
    // Errors are ignored, because a broken socket also closes, and callers wait for that.
    return socket.on('error', () => undefined);
  });
}

/** Locks a runner's folder. The lock is a listening socket, so it ends however its process dies. */
export async function lockFolder(folder: string): Promise<() => void> {
  const path = join(folder, 'runner.sock');
  const owner = await dial(path);
  if (owner) {
    owner.destroy();
    const sentence = `Another runner is using ${folder}; stop it, or give this one its own YARDMASTER_HOME.`;
    throw new Refusal('FAILED_PRECONDITION', 'RUNNER_RUNNING', sentence);
  }
  await rm(path, { force: true });
  const server = createServer((socket) => socket.destroy());
  await byShortPath(path, (short) => once(server.listen(short), 'listening'));
  return () => server.close();
}
