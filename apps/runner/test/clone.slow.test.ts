import { commit, Rig, succeeds } from './rig.js';

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  await rig.startRunner();
});
afterAll(() => rig.close());

const ADD_ALL = 'git add -A && git commit -qm Work';

describe('no state of a worktree stops the next round, and the work lands', () => {
  test.each([
    ['a repository without a commit', 'git init -q empty'],
    ['a broken config, HEAD and index', 'for f in config HEAD index; do echo [ >.git/$f; done'],
    ['a config that points elsewhere', 'git config core.bare true; git config core.worktree /usr'],
    ['a new git folder', `rm -rf .git; git init -q; ${ADD_ALL}`],
    ['a file for a git folder', 'rm -rf .git; echo nonsense >.git'],
    ['lost objects', `touch c; ${ADD_ALL}; rm c; rm -rf .git/objects/??`],
    [
      'a filter that fails',
      `echo '* filter=x' >.git/info/attributes; git config filter.x.clean false; git config filter.x.required true`,
    ],
    ['closed folders', 'chmod 000 .git/refs .git .'],
    ['a shallow fetch', 'git fetch -q --depth 1 origin'],
    ['a bisect', 'git bisect start'],
  ])('%s', async (_, damage) => {
    const card = rig.card();
    await card.round(`echo b >b; ${damage}; exit 3`).ended();
    await succeeds(card.round(`git status >/dev/null && ${commit('a')}`));
    expect(await card.files()).toEqual(['a', 'b']);
    expect(await rig.repository.test(['merge-base', '--is-ancestor', 'trunk', card.branch])).toBe(
      true,
    );
  });
});
