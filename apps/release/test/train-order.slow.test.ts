import { TrainServiceDefinition } from '#contracts/release/v1/train';
import { admin, eventually } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterEach(() => release.closePullRequests());
afterAll(() => release.testbed.close());

const trainShows = ({ key }, entries) =>
  eventually(async () => {
    const train = await release.testbed
      .client(TrainServiceDefinition, admin)
      .getTrain({ project: key });
    expect(train.entries).toMatchObject(entries);
  }, 15_000);

it('puts a revert first, and holds the others while it is red', async () => {
  const project = await release.project({ check: '! test -e broken' });
  const card = project.card();
  await card.green({ a: '1' });
  // The board knows no such card; the test only borrows its way of running checks.
  const revert = project.card();
  const commit = await project.push('revert', { broken: '1' });
  await release.testbed.query(
    `INSERT INTO release.changes (card, project, title, branch, commit, ready, "order", tags, is_revert, revision)
     VALUES ('${revert.key}', '${project.key}', 'Revert', 'revert', '${commit}', true, '', '[]', true, 1)`,
  );
  await card.wantMerge();
  await revert.runCheck();
  await trainShows(project, [
    {
      card: undefined,
      place: 1,
      message: expect.stringMatching(/checks failed; push a fix/),
      revertCheck: { card: revert.key },
    },
    { card: card.key, place: 2, reason: 'turn' },
  ]);

  await project.git.run(['mv', 'broken', 'mended']);
  await project.git.run(['commit', '-m', 'Mend']);
  await project.git.run(['push', 'origin', 'HEAD:revert']);
  const mended = await revert.runCheck();
  await card.runCheck();
  await card.shows({ state: 'merged' });
  expect(await project.origin.resolve('main^')).toBe(mended);
  expect(revert.pull).toBeUndefined();
});

describe.each([
  ['merge', undefined],
  ['squash', 2],
  ['rebase', 4],
])('a stack that merges by %s', (mergeMethod, commits) => {
  it('shows each its own diff, and lands in order with the trees that were checked', async () => {
    const { origin, ...project } = await release.project({ check: '' });
    await project.setForge({ mergeMethod });
    const [lower, upper] = [project.card(), project.card()];
    await lower.work({ a: '1' });
    await lower.work({ b: '1' });
    await upper.stackOn(lower, { a: '2' });
    const judgedCommit = await upper.work({ c: '1' });
    const start = await project.push('main', { other: '1' });
    await upper.wantMerge();
    await trainShows(project, [{ card: upper.key, reason: 'stack' }]);
    const diff = () => release.reader.getDiff({ card: upper.key });
    const own = { files: [{ path: 'a', change: 'modified' }, { path: 'c' }] };
    expect(await diff()).toMatchObject(own);

    await lower.wantMerge();
    await upper.shows({ state: 'merged', baseBranch: 'main', judgedCommit });
    expect(await diff()).toMatchObject(own);
    for (const { pull } of [lower, upper]) {
      expect(await origin.run(['show', '-s', '--format=%T', pull.mergedCommit])).toBe(
        await origin.run(['show', '-s', '--format=%T', pull.head]),
      );
    }
    expect(await origin.run(['branch', '--format=%(refname:short)'])).toBe('main');
    if (commits)
      expect(await origin.run(['rev-list', '--count', `${start}..main`])).toBe(`${commits}`);
  });
});

it('does not count a merge into the card below as landing', async () => {
  const project = await release.project({ check: '' });
  const [lower, upper] = [project.card(), project.card()];
  await lower.work({ a: '1' });
  const head = await upper.stackOn(lower, { b: '1' });
  await project.origin.run(['branch', '-f', lower.branch, head]);
  await upper.shows({ state: 'open', problem: expect.stringMatching(/not the base branch/) });
  await lower.shows({ head });
  await lower.wantMerge();
  await upper.shows({ state: 'merged', mergedCommit: head });
});

it('goes on showing a card that stepped out, once the board no longer asks for its merge', async () => {
  const project = await release.project({ check: '! test -e broken' });
  const card = project.card();
  await card.work({ broken: '1' });
  await card.wantMerge();
  await card.runCheck();
  await trainShows(project, [{ card: card.key, place: undefined, reason: 'failed' }]);
  await card.tell({ mergeCommit: undefined, ready: false });
  await trainShows(project, [{ card: card.key, place: undefined, reason: 'fix' }]);
  await card.tell({ archived: true });
  await trainShows(project, []);
});
