import { SavedWorkServiceDefinition } from '#contracts/release/v1/saved_work';
import { SurveyServiceDefinition } from '#contracts/release/v1/survey';
import { admin, eventually, service, startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseTestbed({ YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' });
});
afterEach(() => release.closePullRequests());
afterAll(async () => {
  await release.testbed.close();
  await github.close();
});

const survey = ({ key }, branchTemplate = '') =>
  release.testbed
    .client(SurveyServiceDefinition, service)
    .surveyRepository({ project: key, branchTemplate });

describe('an archived card', () => {
  it('has its pull request closed and its check withdrawn, and gets both back', async () => {
    const card = (await release.project()).card();
    const head = await card.work({ a: '1' });
    await card.nextJob();
    await card.tell({ archived: true });
    await card.shows({ state: 'closed' });
    await until(() => card.jobs().length === 0);

    await card.tell({ archived: false });
    expect(await card.runCheck()).toBe(head);
    await card.shows({ number: 1, state: 'open', checksState: 'passed' });
  });

  it('has the same pull request closed and reopened on a forge', async () => {
    const project = await release.project({ check: '', github });
    const card = project.card();
    await card.work({ a: '1' });
    const states = () => project.hub.pulls.map(({ state }) => state);
    await card.tell({ archived: true });
    await eventually(() => expect(states()).toEqual(['closed']));
    await card.tell({ archived: false });
    await card.shows({ state: 'open', problem: undefined });
    expect(states()).toEqual(['open']);
  });
});

describe('a survey of the repository', () => {
  it('finds the highest card number in history, saved work and branches', async () => {
    const project = await release.project();
    const { key, git, origin } = project;
    expect(await survey(project)).toEqual({ lastCard: 0, merges: [] });
    await git.run([
      'commit',
      '--allow-empty',
      '-m',
      `${key}-3: Work, unlike X${key}-90 and ${key}-20270105`,
    ]);
    await git.run(['push', 'origin', 'HEAD:main']);
    expect((await survey(project)).lastCard).toBe(3);
    await origin.run(['update-ref', `refs/yardmaster/saved/${key}-5/abc`, 'main']);
    expect((await survey(project)).lastCard).toBe(5);
    await origin.run(['branch', `feature/${key}-8`, 'main']);
    expect((await survey(project, 'feature/{key}')).lastCard).toBe(8);
  });

  it.each(['merge', 'squash', 'rebase'])(
    'finds a %s that the database has lost',
    async (mergeMethod) => {
      const project = await release.project({ check: '' });
      await project.setForge({ mergeMethod });
      const card = project.card();
      await card.work({ a: '1' }, { cardUid: 'u1' });
      await card.wantMerge();
      const { mergedCommit: commit } = await card.shows({ state: 'merged' });
      expect(await survey(project)).toEqual({ lastCard: 1, merges: [] });

      await release.testbed.query(`DELETE FROM release.pull_requests WHERE card = '${card.key}'`);
      expect((await survey(project)).merges).toEqual([{ card: card.key, cardUid: 'u1', commit }]);
    },
  );
});

it('lists no saved work of another card that had the same key', async () => {
  const project = await release.project({ check: '' });
  const card = project.card();
  await card.work({ a: '1' }, { cardUid: 'own' });
  const saved = `refs/yardmaster/saved/${card.key}`;
  for (const name of ['1_own', '2_other', '3']) {
    await project.origin.run([
      'update-ref',
      `${saved}/${name}`,
      await project.push(`at-${name}`, { [name]: '1' }),
    ]);
  }
  const { savedWork } = await release.testbed
    .client(SavedWorkServiceDefinition, admin)
    .listSavedWork({ card: card.key });
  expect(savedWork.map(({ ref }) => ref).sort()).toEqual([`${saved}/1_own`, `${saved}/3`]);
});
