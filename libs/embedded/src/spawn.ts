import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type FileHandle, open } from 'node:fs/promises';
import { Refusal } from '#refusal';

export interface Account {
  uid: number;
  gid: number;
}

export interface Command {
  program: string;
  /** The folder that the program works in. */
  folder: string;
  /** Receives the path by which the program can reach `folder`. */
  args: (folder: string) => string[];
  /** Who root runs the program as. */
  account?: Account;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/**
 * Starts a program that writes to `log`, and closes `log`. It gets a process group of its own, so
 * that Ctrl-C reaches only its supervisor, which stops a server after that server's clients.
 */
export async function spawnCommand({ program, folder, args, account }: Command, log: FileHandle) {
  // Another user may be unable to pass through the parent folders, such as root's home. An open
  // descriptor bypasses them, and Linux gives it a path, so no permission has to be loosened.
  const handle = account && process.platform === 'linux' ? await open(folder) : undefined;
  try {
    const child = spawn(program, args(handle ? '/proc/self/fd/3' : folder), {
      ...account,
      cwd: handle ? '/' : folder,
      // Variables such as PGDATA and PGPORT are meant for somebody's own server.
      env: { PATH: process.env.PATH, LC_ALL: 'C' },
      stdio: ['ignore', log.fd, log.fd, handle?.fd ?? 'ignore'],
      detached: true,
    });
    const exited = new Promise<Exit>((resolve) =>
      child.once('exit', (code, signal) => resolve({ code, signal })),
    );
    await once(child, 'spawn');
    return { child, exited };
  } catch (error) {
    const who = account ? `user ${account.uid}` : 'this user';
    throw new Refusal(
      'FAILED_PRECONDITION',
      'PROGRAM_CANNOT_RUN',
      `${program} cannot be run by ${who} (${(error as NodeJS.ErrnoException).code}); install it where that user may read and run it.`,
    );
  } finally {
    await Promise.all([handle?.close(), log.close()]);
  }
}
