import { execa } from 'execa';
import { delimiter, dirname } from 'node:path';
import { ensureProgram, installCommand, type Program } from '#embedded';
import { HOME } from '../home/files.js';
import { remark } from '../terminal/output.js';

/** Finds or fetches what a runner needs. A runner starts without bubblewrap, and reports the lack. */
export async function runnerPrograms() {
  const [tmux, bwrap] = await Promise.all([
    ensureProgram('tmux', { progress: remark }),
    ensureProgram('bwrap', { progress: remark }).catch(() => undefined),
  ]);
  return { tmux: tmux.path, bwrap: bwrap?.path };
}

/** The first git with `merge-tree --write-tree`, which merges branches without a checkout. */
const OLDEST_GIT = '2.38';

/** Checks and returns git's version, and adds git's folder to PATH for child processes. */
export async function useGit({ path }: Program): Promise<string> {
  const { stdout } = await execa(path, ['--version']);
  const version = /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0] ?? '0';
  if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0) {
    throw new Error(
      `${path} is git ${version}, and merging needs ${OLDEST_GIT} or later; put a newer one first on PATH (try: ${installCommand('git')}).`,
    );
  }
  const folders = process.env.PATH?.split(delimiter) ?? [];
  if (!folders.includes(dirname(path))) {
    process.env.PATH = [...folders, dirname(path)].join(delimiter);
  }
  return version;
}

export const loadRunner = () => import('../../../runner/src/main.js');

/** `restart` is the command whose next run adopts the agents that are still running. */
export async function reportRunningAgents(restart: string): Promise<void> {
  const agents = await (await loadRunner()).listAgentsAtWork(HOME);
  if (agents.length === 0) return;
  const cards = [...new Set(agents.map(({ card }) => card))].join(', ');
  remark(
    `Agents are still at work on ${cards}; \`${restart}\` takes them up again, and \`yardmaster runner stop-agents\` stops them.`,
  );
}
