import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { contains } from '#git';
import { commitFiles, startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseTestbed({ YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' });
});
afterEach(() => release.closePullRequests());
afterAll(() => Promise.all([release.testbed.close(), github.close()]));

const MOVED = { problem: expect.stringMatching(/base was rewritten.*have been moved onto/) };

/** A project whose base ends in a commit that should never have been pushed. */
async function leaking(options = {}) {
  const project = await release.project({ check: '', ...options });
  const clean = await project.base();
  const leak = await project.push('main', { 'leak.env': 'KEY=made-up\n' });
  return {
    ...project,
    clean,
    leak,
    rewind: () => project.reset('main', clean),
    async rewrite(files = { later: '1' }) {
      await project.git.run(['checkout', '--detach', clean]);
      await project.reset('main', await commitFiles(project.git, files));
    },
    /** Approves the card's new head, and expects the base to end up with just these files. */
    async lands(card, files) {
      await card.wantMerge();
      await card.shows({ state: 'merged' });
      expect(await project.filesAt('main')).toEqual(['README.md', ...files]);
      expect(await contains(project.origin, 'main', leak)).toBe(false);
    },
  };
}

describe('a finished card', () => {
  it('is moved off what was removed, and its approval and its check no longer count', async () => {
    const project = await leaking({ check: 'true' });
    const card = project.card();
    await card.work({ a: '1' });
    const judged = await card.green({ b: '1' });
    await release.whileDown(async () => {
      await project.rewrite();
      await card.wantMerge();
    });

    const { head } = await card.shows({ ...MOVED, checksState: 'pending' });
    expect(card.pull).toMatchObject({ judgedCommit: head, seenCommit: judged, state: 'open' });
    expect(await project.origin.run(['rev-list', '--count', `main..${card.branch}`])).toBe('2');
    expect(await card.changedFiles()).toEqual(['a', 'b']);
    expect(await card.changedFiles(judged)).toEqual([]);
    expect(await card.runCheck()).toBe(head);
    await card.shows({ checksState: 'passed', state: 'open' });
    await project.lands(card, ['a', 'b', 'later']);
  });

  it.each(['merge', 'squash'])(
    'is not merged by %s into a base just reset',
    async (mergeMethod) => {
      const project = await leaking();
      await project.setForge({ mergeMethod });
      const card = project.card();
      await card.work({ a: '1' });
      release.peers.onConfirm.set(card.key, project.rewind);
      await card.wantMerge();
      await card.shows(MOVED);
      expect(await project.base()).toBe(project.clean);
      await project.lands(card, ['a']);
    },
  );

  it('sheds a clean update that brought the commit in, and a later merge of its old head', async () => {
    const project = await leaking({ check: 'true' });
    const card = project.card();
    await project.reset(card.branch, project.clean);
    const judged = await card.green({ a: '1' });
    await card.wantMerge();
    const update = (await card.nextJob()).check.commit;
    const { git } = project;
    await git.run(['fetch']);
    await project.rewind();
    await until(() => ![judged, update].includes(card.pull.judgedCommit));
    expect(await card.changedFiles()).toEqual(['a']);

    await git.run(['fetch', 'origin', card.branch]);
    await git.run(['checkout', '--detach', 'FETCH_HEAD']);
    await git.run(['merge', update]);
    await commitFiles(git, { b: '1' });
    await project.reset(card.branch, 'HEAD');
    await until(async () => (await card.changedFiles()).includes('b'));
    expect(await project.filesAt(card.branch)).toEqual(['README.md', 'a', 'b']);
  });

  it('follows a base whose whole history is new, with no mirror to remember the old one', async () => {
    const project = await leaking();
    const card = project.card();
    await card.work({ a: '1' });
    await release.whileDown(async () => {
      const root = await project.git.run(['commit-tree', `${project.clean}^{tree}`, '-m', 'New']);
      await project.reset('main', root);
      await rm(project.mirror.folder, { recursive: true });
    });
    await card.shows(MOVED);
    await project.lands(card, ['a']);
  });

  it('waits while it conflicts, and goes on under the branch that feedback starts', async () => {
    const project = await leaking();
    const card = project.card();
    const head = await card.work({ a: 'card' });
    await project.rewrite({ a: 'base' });
    await card.wantMerge();
    const problem = expect.stringMatching(/conflicts in a; give feedback.*or rebase/);
    await card.shows({ head, problem, checksState: 'pending', conflicts: [] });
    expect(await card.changedFiles()).toEqual(['a']);

    await project.reset('card/again', head);
    await card.tell({ branch: 'card/again', mergeCommit: undefined });
    await card.shows({ number: 2, problem });
    // A round makes it a draft first. Otherwise a poll could take the push for somebody else's.
    await card.tell({ ready: false });
    await card.shows({ state: 'draft' });
    await project.reset('card/again');
    const commit = await project.push('card/again', { a: 'both' });
    await card.tell({ commit, ready: true });
    await card.shows({ seenCommit: commit, problem: undefined });
    await project.lands(card, ['a']);
  });

  it('quotes a repository that refuses to have its branch replaced', async () => {
    const project = await leaking();
    const card = project.card();
    await card.work({ a: '1' });
    await project.rewind();
    await card.shows(MOVED);
    await project.push('main', { second: 'leak' });
    await project.git.run(['merge', card.pull.head]);
    await project.reset(card.branch, 'HEAD');
    await card.shows({ head: await project.git.resolve('HEAD') });

    await project.origin.run(['config', 'receive.denyNonFastForwards', 'true']);
    await project.origin.run(['update-ref', 'refs/heads/main', project.clean]);
    await card.shows({ problem: expect.stringMatching(/refused the push.*non-fast-forward/) });
    await project.origin.run(['config', '--unset', 'receive.denyNonFastForwards']);
    await card.shows(MOVED);
    await project.lands(card, ['a']);
  });

  it('is moved on GitHub too', async () => {
    const project = await leaking({ github });
    const card = project.card();
    await card.work({ a: '1' });
    await project.rewrite();
    const { head } = await card.shows(MOVED);
    expect(project.hub.pulls).toMatchObject([{ headSha: head, state: 'open' }]);
    await project.lands(card, ['a', 'later']);
  });
});

it('leaves a draft alone, but shows only its own change, from the fork points that its round reported', async () => {
  const project = await leaking();
  const card = project.card();
  await project.push(card.branch, { a: '1' });
  await project.rewrite();
  await project.git.run(['merge', `origin/${card.branch}`]);
  const commit = await commitFiles(project.git, { b: '1' });
  await project.reset(card.branch, commit);
  await card.tell({ commit, forkPoints: [project.leak] });
  await card.shows({ state: 'draft', head: commit, problem: undefined });
  expect(await card.changedFiles()).toEqual(['a', 'b']);

  await card.tell({ ready: true });
  await card.shows(MOVED);
  await project.lands(card, ['a', 'b', 'later']);
});

describe('a stack', () => {
  it('is moved from the bottom up', async () => {
    const project = await leaking();
    const [lower, upper] = [project.card(), project.card()];
    await lower.work({ a: '1' });
    await upper.stackOn(lower, { b: '1' });
    await project.rewind();
    await upper.shows(MOVED);
    expect(await upper.changedFiles()).toEqual(['b']);
    await project.lands(lower, ['a']);
    await project.lands(upper, ['a', 'b']);
  });

  it.each(['merge', 'squash'])(
    'does not bring back a card whose %s was removed',
    async (method) => {
      const project = await leaking();
      await project.rewind();
      await project.setForge({ mergeMethod: method });
      const [lower, upper] = [project.card(), project.card()];
      const removed = await lower.work({ a: '1' });
      await upper.stackOn(lower, { b: '1' });
      await upper.tell({ ready: false });
      await project.lands(lower, ['a']);
      await upper.shows({ baseBranch: 'main' });
      await project.rewind();

      await upper.tell({ ready: true });
      await upper.shows(MOVED);
      await project.lands(upper, ['b']);
      expect(await contains(project.origin, 'main', removed)).toBe(false);
    },
  );
});

describe('a card that merged and was removed', () => {
  it('does not merge again, though it was gone before anybody looked', async () => {
    const project = await leaking();
    const undo = `#!/bin/sh\nread old new ref\ntest $ref = refs/heads/main && git update-ref $ref $old\n`;
    await writeFile(join(project.origin.folder, 'hooks', 'post-receive'), undo, { mode: 0o755 });
    const card = project.card();
    const mergedCommit = await card.work({ a: '1' });
    await card.wantMerge();
    await card.shows({ state: 'merged', mergedCommit });
    expect(await project.base()).toBe(project.leak);
    expect(release.peers.confirmed.filter((each) => each.card === card.key)).toHaveLength(1);
  });

  it('does not come back with more work on its branch', async () => {
    const project = await leaking();
    await project.rewind();
    const card = project.card();
    const head = await card.work({ a: '1' });
    await project.lands(card, ['a']);
    await project.rewind();
    await project.reset('card/again', head);
    await card.tell({ branch: 'card/again' });
    await card.shows({ number: 2, problem: expect.stringMatching(/has nothing else; archive/) });

    await card.tell({ commit: await project.push('card/again', { b: '1' }) });
    await card.shows(MOVED);
    await project.lands(card, ['b']);
  });
});
