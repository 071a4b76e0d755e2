import { execa } from 'execa';
import { type RunnerFolder, segment } from '../disk/runner-folder.js';
import { pickVariables } from '../sandbox/environment.js';

// The socket's path is relative, because its full path may be too long.
const SERVER = ['-u', '-S', 'tmux.sock', '-f', '/dev/null'];
const HINT = 'A line goes to the agent | Ctrl-B D leaves | Ctrl-C stops';

/** Runs a command on the runner's own tmux server, which gets none of the runner's secrets. */
export async function tmux(program: string, folder: RunnerFolder, args: string[]): Promise<void> {
  await execa(program, [...SERVER, ...args], {
    cwd: folder.path,
    env: pickVariables(['PATH', 'LANG', 'LC_ALL', 'TZ']),
    extendEnv: false,
    stdin: 'ignore',
  });
}

/** Resolves when the operator leaves, or the job ends. */
export async function attachTerminal(program: string, folder: RunnerFolder, session: string) {
  const look = { 'status-left-length': '20', 'status-right-length': '60', 'status-right': HINT };
  const settings = Object.entries(look).flatMap((option) => ['set-option', '-g', ...option, ';']);
  await execa(program, [...SERVER, ...settings, 'attach-session', '-t', `=${session}`], {
    cwd: folder.path,
    env: pickVariables(['PATH', 'LANG', 'LC_ALL', 'TERM', 'TERMINFO']),
    extendEnv: false,
    stdio: 'inherit',
  });
}

export function sessionName(card: string, attempt: string): string {
  return `${segment(card)}-${segment(attempt).slice(0, 8)}`;
}
