import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';

const NO_COMMIT = /^0+$/;

/** What a project's repository itself shows. `judged` lists the cards and commits to look up. */
export async function readRepository({ key, origin, approves, preset }, judged) {
  const git = new Git(origin);
  const lines = async (args, input) => (await git.run(args, { input })).split('\n').filter(Boolean);
  const filesOf = async (tips) =>
    (await lines(['rev-list', '--objects', '--stdin'], tips.join('\n')))
      .map((line) => line.split(' ')[1])
      .filter((path) => path?.startsWith('cards/'));
  const contains = (commit, ancestor) =>
    git.test(['merge-base', '--is-ancestor', ancestor, commit]);
  const entries = async (file) =>
    (await readFile(join(origin, file), 'utf8').catch(() => ''))
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' '));

  const landings = [];
  for (const [from, to] of await entries('logs/refs/heads/main')) {
    const paths = await lines(['diff-tree', '-r', '--name-only', from, to]);
    const cards = [...new Set(paths.map((path) => /^cards\/([^/]+)\//.exec(path)?.[1] ?? path))];
    landings.push({ commit: to, cards, forced: !(await contains(to, from)) });
  }

  const pushes = (await entries('pushes')).filter(
    ([, to, ref]) => ref.startsWith('refs/heads/') && !NO_COMMIT.test(to),
  );
  const forcedPushes = [];
  for (const [from, to, ref] of pushes) {
    if (!NO_COMMIT.test(from) && !(await contains(to, from))) forcedPushes.push(ref);
  }

  const names = [
    ...landings.flatMap(({ commit, cards }) => [`${commit}:`, `${commit}:cards/${cards[0]}`]),
    ...judged.map(({ commit, card }) => (card ? `${commit}:cards/${card}` : `${commit}:`)),
  ];
  const found = await lines(['cat-file', '--batch-check=%(objectname)'], names.join('\n'));
  const trees = names.map((name, index) => [name, found[index]]);

  return {
    ...{ key, approves, preset, landings, forcedPushes },
    /** By `COMMIT:` for all files, and by `COMMIT:cards/CARD` for one card's. */
    trees: Object.fromEntries(trees.filter(([, tree]) => !tree.endsWith('missing'))),
    /** Every file that has ever been on a branch. */
    pushedFiles: await filesOf(['main', ...pushes.map(([, to]) => to)]),
    /** Every file that a ref still leads to, saved work included. */
    keptFiles: await filesOf(await lines(['for-each-ref', '--format=%(objectname)'])),
  };
}
