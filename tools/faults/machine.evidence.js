import { readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';

const namesIn = (folder) => readdir(folder).catch(() => []);

/** What is on the runners' disks. */
export async function readDisks({ runners, projects }) {
  const found = { worktrees: [], attempts: [] };
  for (const { name: runner, home } of runners) {
    for (const id of await namesIn(join(home, 'runner/attempts')))
      found.attempts.push({ runner, id });
    for (const { key } of projects) {
      const folder = join(home, 'runner/projects', key, 'worktrees');
      for (const card of await namesIn(folder)) {
        if (card.endsWith('.json')) continue;
        const files = await namesIn(join(folder, card, 'cards', card));
        found.worktrees.push({ runner, card, files: files.map((name) => `cards/${card}/${name}`) });
      }
    }
  }
  return found;
}

/** The processes that work in a runner's folder. */
export async function readProcesses({ folder }) {
  const found = [];
  for (const pid of (await namesIn('/proc')).filter(Number)) {
    const cwd = await readlink(`/proc/${pid}/cwd`).catch(() => '');
    if (!cwd.startsWith(join(folder, 'runners'))) continue;
    const command = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
    if (command) found.push({ pid, cwd, command: command.replaceAll('\0', ' ').slice(0, 200) });
  }
  return found;
}
