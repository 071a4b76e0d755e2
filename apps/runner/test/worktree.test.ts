import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { Git } from '#git';
import { commitFiles, until } from '#testing';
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
  test('pushes commits as they appear, and commits what is left at the finish', async () => {
    const card = rig.card();
    const round = card.round(`${commit('a')}; ${WAIT}; echo b >b; echo x >ignored`);
    const first = await until(() => round.progress?.commit);
    expect(await card.head()).toBe(first);

    await card.release();
    await succeeds(round);
    expect(await card.files()).toEqual(['a', 'b']);
    expect(round.progress.commit).toBe(await card.head());
    expect(await rig.repository.run(['log', '-1', '--format=%s', card.branch])).toBe(
      'Finish the card',
    );
  });

  test("leaves a person's checkout as it was", async () => {
    const draft = join(rig.repository.folder, 'README.md');
    await writeFile(draft, 'my own edit\n');
    const before = await rig.repository.run(['status', '--porcelain=2', '--branch']);
    await succeeds(rig.card().round(commit('README.md')));
    expect(await rig.repository.run(['status', '--porcelain=2', '--branch'])).toBe(before);
    expect(await readFile(draft, 'utf8')).toBe('my own edit\n');
    await rig.repository.run(['restore', 'README.md']);
  });

  test('that changes nothing makes no branch and names no commit', async () => {
    const card = rig.card();
    const round = card.round('git branch --show-current');
    expect((await succeeds(round)).summary).toBe(card.branch);
    expect(round.progress.commit).toBeUndefined();
    expect(await card.head()).toBeUndefined();
  });

  test('that is cut off while it tries something on the base keeps its commits', async () => {
    const card = rig.card();
    await card.round(`${commit('a')}; git switch -q trunk; touch draft; exit 3`).ended();
    expect(await card.files()).toEqual(['a']);
    expect(existsSync(join(card.worktree, 'draft'))).toBe(true);
  });

  test.each([
    ['fix/a', /'refs\/heads\/fix' exists.*rename or delete the branch/],
    ['fix', /currently checked out.*switch that checkout/],
  ])('on %s waits for a person who has the branch fix checked out', async (branch, summary) => {
    await rig.repository.run(['switch', '--force-create', 'fix']);
    const outcome = await rig.card().round('touch a', { branch }).ended();
    await rig.repository.run(['switch', 'trunk']);
    expect(outcome).toMatchObject({ needsPerson: true, summary: expect.stringMatching(summary) });
  });

  test('is refused a branch that is not a card’s', async () => {
    const base = await rig.repository.resolve('trunk');
    const outcome = await rig.card().round(commit('a'), { branch: 'trunk' }).ended();
    expect(outcome).toMatchObject({
      result: Result.FAILED,
      summary: expect.stringContaining("a card's own branch"),
    });
    expect(await rig.repository.resolve('trunk')).toBe(base);
  });

  test('whose push fails says so, and the next round delivers the work', async () => {
    const card = rig.card();
    await rig.repository.run(['config', 'receive.hideRefs', 'refs/heads/card']);
    const outcome = await card.round(`${commit('a')}; echo b >b`).ended();
    await rig.repository.run(['config', '--unset', 'receive.hideRefs']);
    expect(outcome.result).toBe(Result.FAILED);
    expect(outcome.summary).toMatch(/^The repository refused .*\(.*hidden.*\); the work stays/);

    await succeeds(card.round('true'));
    expect(await card.files()).toEqual(['a', 'b']);
  });
});

describe('when the branch has moved', () => {
  test('the next round starts there, with the files that the last one left', async () => {
    const card = rig.card();
    await card.round(`${commit('a')}; echo draft >draft; exit 3`).ended();
    expect(await card.files()).toEqual(['a']);
    const theirs = await card.pushByHand({ theirs: '' });

    const { summary } = await succeeds(card.round('git rev-parse HEAD; git status --short'));
    expect(summary).toBe(`${theirs}\n?? draft`);
    expect(await card.files()).toEqual(['a', 'draft', 'theirs']);
  });

  test('files that conflict with it are saved', async () => {
    const card = rig.card();
    await card.round(`${commit('a')}; echo mine >a; exit 3`).ended();
    await card.pushByHand({ a: 'theirs' });

    const { summary, savedRef } = await succeeds(card.round('cat a'));
    expect(summary).toBe('theirs');
    expect(await card.file('a', savedRef)).toBe('mine');
  });

  test.each([
    ['merged', 'b', Result.SUCCEEDED],
    ['saved if it conflicts', 'a', Result.FAILED],
  ])('during a round, the work is %s', async (_, file, result) => {
    const card = rig.card();
    const round = card.round(`${commit('a')}; ${WAIT}; ${commit(file, 'mine')}`);
    await until(() => round.progress?.commit);
    await card.pushByHand({ a: 'theirs' });
    await card.release();

    const outcome = await round.ended();
    expect(outcome.result).toBe(result);
    expect(await card.file('a')).toBe('theirs');
    expect(await card.file(file, outcome.savedRef)).toBe('mine');
  });

  test('it stays so if the delivery is interrupted just after its push', async () => {
    const card = rig.card();
    const failOnce = `echo 'theirs filter=x' >.git/info/attributes; git config filter.x.required true
      git config filter.x.clean cat; git config filter.x.smudge '! mkdir .git/failed && cat'`;
    const round = card.round(`${commit('a')}; ${WAIT}; echo b >b; ${failOnce}`);
    await until(() => round.progress?.commit);
    await card.pushByHand({ theirs: '1' });
    await card.release();
    await succeeds(round);
    expect(existsSync(join(card.worktree, '.git/failed'))).toBe(true);
    expect(await card.files()).toEqual(['a', 'b', 'theirs']);
  });

  test('by force, it stays so although the worktree has unpushed work on the old head', async () => {
    const card = rig.card();
    const round = card.round(`${commit('a')}; ${commit('mistake')}; ${WAIT}; ${commit('b')}`);
    await until(async () => (await card.head()) && (await card.files()).includes('mistake'));
    const mistake = await card.head();
    await rig.repository.run(['branch', '--force', card.branch, `${card.branch}~`]);
    await card.release();
    await succeeds(round);
    expect(await card.files()).toEqual(['a', 'b']);
    expect(await isAncestor(mistake, card.branch)).toBe(false);
  });

  test('by force, what a person took out stays out', async () => {
    const card = rig.card();
    await succeeds(card.round(`${commit('a')}; ${commit('mistake')}`));
    await rig.repository.run(['branch', '--force', card.branch, `${card.branch}~`]);
    await succeeds(card.round(commit('b')));
    expect(await card.files()).toEqual(['a', 'b']);
  });
});

test('an agent resolves a conflict with origin/<base>, and conflict markers are never pushed', async () => {
  const card = rig.card();
  await succeeds(card.round(commit('README.md', 'mine')));
  const base = await commitFiles(rig.repository, { 'README.md': 'theirs\n' });

  const careless = await card.round('git fetch -q origin && git merge origin/trunk; true').ended();
  expect(careless.summary).toMatch(/conflict markers in README.md/);
  expect(await card.file('README.md')).toBe('mine');

  await succeeds(card.round('echo both >README.md'));
  expect(await card.file('README.md')).toBe('both');
  expect(await isAncestor(base, card.branch)).toBe(true);
});

test('a new branch in an old worktree saves the leftovers, and starts where it is told', async () => {
  const card = rig.card();
  await card.round(`${commit('a')}; echo draft >draft; exit 3`).ended();
  const startCommit = await card.head();

  card.branch += '-2';
  const { summary, savedRef } = await succeeds(card.round(`ls; ${commit('b')}`, { startCommit }));
  expect(summary.split('\n').sort()).toEqual(['README.md', 'a']);
  expect(await card.files()).toEqual(['a', 'b']);
  expect(await card.files(savedRef)).toEqual(['a', 'draft']);

  card.branch += '-3';
  expect((await succeeds(card.round(commit('c')))).savedRef).toBeUndefined();
  expect(await card.files()).toEqual(['c']);
});

test('a reviewer sees the commit it is given, and cannot change the branch', async () => {
  const card = rig.card();
  await succeeds(card.round(`${commit('a', 'one')}; ${commit('a', 'two')}`));
  const head = await card.head();
  const startCommit = await rig.repository.resolve(`${head}~`);
  const review = card.round(`cat a; ${commit('b')}; git push -q 2>/dev/null; true`, {
    kind: 'review',
    startCommit,
  });
  expect((await succeeds(review)).summary).toBe('one');
  expect((await succeeds(card.round('cat a', { kind: 'read' }))).summary).toBe('two');
  expect(await card.head()).toBe(head);
});

describe('a clean-up', () => {
  test('saves files, branches and stashes, and removes only what the runner made', async () => {
    const card = rig.card();
    const side = `git switch -qc side; ${commit('side')}; git switch -q -`;
    await card
      .round(`${commit('a')}; ${side}; echo s >a; git stash; echo d >draft; exit 3`)
      .ended();
    const somebodys = join(card.worktree, '../notes.txt');
    await writeFile(somebodys, '');

    const { savedRef } = await succeeds(card.cleanUp());
    expect(await card.files(savedRef)).toEqual(['a', 'draft']);
    const subjects = await rig.repository.run(['log', '--format=%s', savedRef]);
    expect(subjects).toContain('Write side');
    expect(subjects).toContain('WIP on');
    expect([card.worktree, somebodys].map(existsSync)).toEqual([false, true]);
    expect(await card.files()).toEqual(['a']);
  });

  test('saves nothing that was pushed, even if the branch is gone', async () => {
    const card = rig.card();
    await succeeds(card.round(commit('a')));
    await rig.repository.run(['branch', '-D', card.branch]);
    await succeeds(card.cleanUp());
    expect(await card.savedRefs()).toEqual([]);
  });

  test('finishes the removal that a killed runner had begun', async () => {
    const card = rig.card();
    await succeeds(card.round(commit('a')));
    await rename(card.worktree, `${card.worktree}.discarded`);
    await succeeds(card.cleanUp());
    expect(existsSync(`${card.worktree}.discarded`)).toBe(false);
  });

  test('keeps a worktree whose work it cannot save', async () => {
    const card = rig.card();
    await card.round('echo d >draft; exit 3').ended();
    await rig.repository.run(['config', 'receive.hideRefs', 'refs/yardmaster']);
    const outcome = await card.cleanUp().ended();
    await rig.repository.run(['config', '--unset', 'receive.hideRefs']);
    expect(outcome.result).toBe(Result.FAILED);
    expect(existsSync(join(card.worktree, 'draft'))).toBe(true);
  });

  test("leaves somebody's folder that stands where a worktree would", async () => {
    const card = rig.card();
    await mkdir(card.worktree, { recursive: true });
    expect((await card.round('true').ended()).summary).toMatch(/did not make/);
    await succeeds(card.cleanUp());
    expect(existsSync(card.worktree)).toBe(true);
  });
});

describe('the mirror', () => {
  test('recovers from the lock of a killed git', async () => {
    await succeeds(rig.card().round('true'));
    await writeFile(join(rig.home, 'runner/projects/P/mirror.git/refs/heads/trunk.lock'), '');
    const base = await commitFiles(rig.repository, { 'README.md': 'newer\n' });
    expect((await succeeds(rig.card().round('git rev-parse HEAD'))).summary).toBe(base);
  });

  test('is made again if it is deleted, and a worktree goes on with it', async () => {
    await rig.addProject('D');
    const card = rig.card('D');
    await card.round(`${commit('a')}; echo kept >draft; exit 3`).ended();
    await rm(join(rig.home, 'runner/projects/D/mirror.git'), { recursive: true });
    const { summary } = await succeeds(card.round('git log -1 --format=%s; cat draft'));
    expect(summary).toBe('Write a\nkept');
  });

  test('starts a new card from where the repository is now, not from where it was', async () => {
    await rig.addProject('M');
    await succeeds(rig.card('M').round('true'));
    const moved = await rig.addProject('M', join(rig.scratch.path, 'moved'));
    const base = await commitFiles(moved, { 'README.md': 'moved\n' });
    await moved.run(['switch', '--create', 'older', 'trunk~']);
    await commitFiles(moved, { 'README.md': 'older\n' });
    expect((await succeeds(rig.card('M').round('git rev-parse HEAD'))).summary).toBe(base);

    rig.gateway.repositories.get('M').baseBranch = 'older';
    const { summary } = await succeeds(rig.card('M').round('git rev-parse HEAD'));
    expect(summary).toBe(await moved.resolve('older'));
  });

  test('is packed, and worktrees go on although the repository has dropped their commits', async () => {
    const repository = await rig.addProject('G');
    const lock = Array.from({ length: 20_000 }, (_, n) =>
      createHash('sha1').update(`${n}`).digest('hex'),
    );
    await commitFiles(repository, { lock: lock.join('\n') });
    const card = rig.card('G');
    await card.round('exit 3').ended();
    await repository.run(['commit', '--amend', '--message=Another id']);
    for (let change = 0; change < 20; change++) {
      await commitFiles(repository, { lock: [change, ...lock].join('\n') });
    }
    await succeeds(rig.card('G').round('true'));

    const mirror = new Git(join(rig.home, 'runner/projects/G/mirror.git'));
    await until(async () => /^count: 0$/m.test(await mirror.run(['count-objects', '-v'])));
    const [, kib] = /^size-pack: (\d+)$/m.exec(await mirror.run(['count-objects', '-v']));
    expect(Number(kib)).toBeLessThan(1000);
    await new Git(card.worktree).run(['fsck', '--connectivity-only']);
  });

  test('of a removed project is not given to the next one with its key', async () => {
    const old = await rig.addProject('R');
    const secret = await commitFiles(old, { private: 'of the old project' });
    await succeeds(rig.card('R').round('true', { kind: 'read' }));
    await rig.addProject('R', join(rig.scratch.path, 'second'));
    rig.gateway.repositories.get('R').id = 'second';
    const look = rig.card('R').round(`! git cat-file -e ${secret}`, { kind: 'read' });
    await succeeds(look);
  });

  test('says when a repository has no base branch, or has gone', async () => {
    const repository = await rig.addProject('E');
    await repository.run(['update-ref', '-d', 'refs/heads/trunk']);
    const empty = await rig.card('E').round('true').ended();
    expect(empty.summary).toMatch(/has no branch named trunk; .*project set E --base/);

    await rm(repository.folder, { recursive: true });
    const gone = await rig.card('E').round('true').ended();
    expect(gone).toMatchObject({
      result: Result.FAILED,
      summary: expect.stringMatching(/could not fetch/),
    });
  });

  test('serves rounds that all start at once', async () => {
    const repository = await rig.addProject('B');
    const rounds = Array.from({ length: 12 }, () => rig.card('B').round(commit('a')));
    for (const round of rounds) await succeeds(round);
    const branches = await repository.run(['for-each-ref', 'refs/heads/card']);
    expect(branches.split('\n')).toHaveLength(rounds.length);
  });
});
