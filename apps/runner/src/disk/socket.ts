import { once } from 'node:events';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/** A socket's path may be only about 100 bytes long, so it is reached through a passing link. */
export async function byShortPath<T>(path: string, use: (short: string) => Promise<T>): Promise<T> {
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
    // A broken socket also closes, which is what its users wait for.
    return socket.on('error', () => undefined);
  });
}
