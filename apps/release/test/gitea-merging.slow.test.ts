import { topics } from '#bus';
import { eventually, startGitea, until } from '#testing';
import { createGiteaRepository } from './gitea.driver.js';
import { openReleaseYard } from './release-yard.js';

// On Arm, Gitea runs in an emulator.
const PATIENCE_MS = 90_000;

let release, gitea;
beforeAll(async () => {
  gitea = await startGitea();
  await gitea.addUser('yardmaster');
  release = await openReleaseYard({
    YARDMASTER_RELEASE_POLL_MS: '1000',
    YARDMASTER_RELEASE_RETRY_MS: '1000',
    YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1',
  });
}, 300_000);
afterAll(async () => {
  await release?.yard.close();
  await gitea?.close();
});

it('takes a stack through the train on Gitea, after a person squashes the card below', async () => {
  const owner = gitea.as('owner');
  const { path, url, token } = await createGiteaRepository(gitea, 'stacked');
  const forge = { kind: 'gitea', credential: { token } };
  await release.repositories.connectRepository({ project: 'G', url, forge });
  await release.yard.publish(topics.project, { key: 'G' });
  const [lower, upper] = [1, 2].map((number) => release.cardOf({ key: 'G' }, number));
  const shows = (card, facts) =>
    eventually(() => expect(card.pull).toMatchObject(facts), PATIENCE_MS);
  const pass = (commit) =>
    owner('POST', `${path}/statuses/${commit}`, { context: 'ci', state: 'success' });
  async function finish(card, from, news = {}) {
    const file = { branch: from, new_branch: card.branch, content: btoa(card.key) };
    const { sha } = (await owner('POST', `${path}/contents/${card.key}`, file)).commit;
    await pass(sha);
    await card.tell({ commit: sha, ready: true, ...news });
    await shows(card, { checksState: 'passed', problem: undefined });
    return sha;
  }
  await finish(lower, 'main');
  const judgedCommit = await finish(upper, lower.branch, { stackedOn: lower.key });
  await upper.wantMerge();

  await eventually(() => owner('POST', `${path}/pulls/1/merge`, { Do: 'squash' }), PATIENCE_MS);
  await shows(lower, { state: 'merged' });
  await until(() => upper.pull.head !== judgedCommit, PATIENCE_MS);
  await shows(upper, { baseBranch: 'main', checksState: 'pending', judgedCommit });
  await pass(upper.pull.head);
  await shows(upper, { state: 'merged', url: expect.stringMatching(/pulls\/2$/) });
  expect(await owner('GET', `${path}/pulls/2`)).toMatchObject({
    merged: true,
    merge_commit_sha: upper.pull.mergedCommit,
    base: { ref: 'main' },
  });
  await eventually(
    async () => expect(await owner('GET', `${path}/branches`)).toMatchObject([{ name: 'main' }]),
    PATIENCE_MS,
  );
}, 300_000);
