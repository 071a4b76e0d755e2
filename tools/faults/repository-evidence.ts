import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';
import type { Project } from './cluster/projects.js';

const NO_COMMIT = /^0+$/;

/** Reads what a project's repository itself shows. `judged` lists the cards and commits to look up. */
export async function readRepository(
  { key, origin, approves, preset }: Project,
  judged: { commit: string; card?: string }[],
) {
  const git = new Git(origin);
  const lines = async (args: string[], input?: string) =>
    (await git.run(args, { input })).split('\n').filter(Boolean);
  const filesOf = async (tips: string[]) =>
    (await lines(['rev-list', '--objects', '--stdin'], tips.join('\n')))
      .map((line) => line.split(' ')[1] ?? '')
      .filter((path) => path.startsWith('cards/'));
  const contains = (commit: string, ancestor: string) =>
    git.test(['merge-base', '--is-ancestor', ancestor, commit]);
  const entries = async (file: string) =>
    (await readFile(join(origin, file), 'utf8').catch(() => ''))
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' ') as [from: string, to: string, ref: string]);

  const merges = [];
  for (const [from, to] of await entries('logs/refs/heads/main')) {
    const paths = await lines(['diff-tree', '-r', '--name-only', from, to]);
    const cards = [...new Set(paths.map((path) => /^cards\/([^/]+)\//.exec(path)?.[1] ?? path))];
    merges.push({ commit: to, cards, forced: !(await contains(to, from)) });
  }

  const pushes = (await entries('pushes')).filter(
    ([, to, ref]) => ref.startsWith('refs/heads/') && !NO_COMMIT.test(to),
  );
  const forcedPushes = [];
  for (const [from, to, ref] of pushes) {
    if (!NO_COMMIT.test(from) && !(await contains(to, from))) forcedPushes.push(ref);
  }

  const names = [
    ...merges.flatMap(({ commit, cards }) => [`${commit}:`, `${commit}:cards/${cards[0]}`]),
    ...judged.map(({ commit, card }) => (card ? `${commit}:cards/${card}` : `${commit}:`)),
  ];
  const found = await lines(['cat-file', '--batch-check=%(objectname)'], names.join('\n'));
  const trees = names.map((name, index) => [name, found[index] ?? 'missing'] as const);

  return {
    ...{ key, approves, preset, merges, forcedPushes },
    /** Tree ids, by `COMMIT:` for all files, and by `COMMIT:cards/CARD` for one card's. */
    trees: Object.fromEntries(trees.filter(([, tree]) => !tree.endsWith('missing'))),
    /** Every file that has ever been on a branch. */
    pushedFiles: await filesOf(['main', ...pushes.map(([, to]) => to)]),
    /** Every file that a ref still leads to, saved work included. */
    keptFiles: await filesOf(await lines(['for-each-ref', '--format=%(objectname)'])),
  };
}
