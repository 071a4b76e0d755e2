import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { until } from '#testing';
import { commit, Rig, succeeds, WAIT } from './rig.js';

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  // The runner's user has no git identity, and has settings under which a commit or a push would fail.
  const hooks = join(rig.userHome, 'hooks');
  await mkdir(hooks);
  for (const hook of ['pre-commit', 'pre-push']) {
    await writeFile(join(hooks, hook), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  }
  const settings = `[commit]\ngpgSign = true\n[core]\nhooksPath = ${hooks}\n`;
  await writeFile(join(rig.userHome, '.gitconfig'), settings);
  await rig.startRunner();
});
afterAll(() => rig.close());

const isAncestor = (ancestor, ref) =>
  rig.repository.test(['merge-base', '--is-ancestor', ancestor, ref]);

describe('a work round', () => {
  test.each([
    ['amends', 'git rm -q a; echo b >b; git add b; git commit -q --amend -m Again', ['b']],
    ['resets', 'git reset -q --hard origin/trunk', []],
    ['switches branch', `git switch -qc other; ${commit('b')}; echo c >c`, ['a', 'b', 'c']],
    ['starts anew from the base', `git switch -qc other origin/trunk; ${commit('b')}`, ['b']],
    ['ends on an older commit', 'git checkout -q HEAD~; echo b >b', ['b']],
    [
      'ends on an orphan branch',
      `git checkout -q --orphan new; git rm -qf a; ${commit('b')}`,
      ['b'],
    ],
    ['commits on the local base', `git switch -q trunk; ${commit('b')}`, ['b']],
    ['moves the base', `${commit('b')}; git branch -f trunk; git tag v1`, ['a', 'b']],
    ['deletes the git folder', 'rm -rf .git; echo b >b', ['a', 'b']],
    ['leaves a lock', 'echo b >b; touch .git/index.lock', ['a', 'b']],
  ])('whose agent %s still only adds to its branch', async (_, command, files) => {
    const card = rig.card();
    const base = await rig.repository.resolve('trunk');
    const round = card.round(`${commit('a')}; ${WAIT}; ${command}`);
    const pushed = await until(() => round.progress?.commit);
    await card.release();
    await succeeds(round);

    expect(await card.files()).toEqual(files);
    expect(await isAncestor(pushed, card.branch)).toBe(true);
    expect(await rig.repository.resolve('trunk')).toBe(base);
    expect(await rig.repository.run(['tag'])).toBe('');
    const next = await succeeds(card.round('git status --short --branch; git rev-parse HEAD'));
    expect(next.summary).toBe(`## ${card.branch}\n${await card.head()}`);
  });
});
