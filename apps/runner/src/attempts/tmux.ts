import { execa } from 'execa';
import { type RunnerFolder, segment } from '../disk/runner.folder.js';
import { pickVariables } from '../sandbox/environment.js';

/** Runs a command on the runner's own tmux server, which gets none of the runner's secrets. */
export async function tmux(program: string, folder: RunnerFolder, args: string[]): Promise<void> {
  // By a relative path, because a socket's full path may be too long.
  await execa(program, ['-u', '-S', 'tmux.sock', '-f', '/dev/null', ...args], {
    cwd: folder.path,
    env: pickVariables(['PATH', 'LANG', 'LC_ALL', 'TZ']),
    extendEnv: false,
    stdin: 'ignore',
  });
}

export function sessionName(card: string, attempt: string): string {
  return `${segment(card)}-${segment(attempt).slice(0, 8)}`;
}
