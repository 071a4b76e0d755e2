import { topics } from '#bus';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Git, writeCommit } from '#git';
import { admin, commitFiles, eventually, startGitea, until } from '#testing';
import { createGiteaRepository } from './gitea-driver.js';
import { openReleaseTestbed } from './release-testbed.js';
import { makeKey } from './signatures.js';

// On Arm, Gitea runs in an emulator.
const PATIENCE_MS = 90_000;

let release, gitea;
beforeAll(async () => {
  gitea = await startGitea({ signs: true });
  await gitea.addUser('yardmaster');
  release = await openReleaseTestbed({
    YARDMASTER_RELEASE_POLL_MS: '1000',
    YARDMASTER_RELEASE_RETRY_MS: '1000',
    YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1',
  });
}, 300_000);
afterAll(async () => {
  await release?.testbed.close();
  await gitea?.close();
});

const shows = (card, facts) =>
  eventually(() => expect(card.pull).toMatchObject(facts), PATIENCE_MS);

it('takes a stack through the train on Gitea, after a person squashes the card below', async () => {
  const owner = gitea.as('owner');
  const { path, url, token } = await createGiteaRepository(gitea, 'stacked');
  const forge = { kind: 'gitea', credential: { token } };
  await release.repositories.connectRepository({ project: 'G', url, forge });
  await release.testbed.publish(topics.project, { key: 'G' });
  const [lower, upper] = [1, 2].map((number) => release.cardOf({ key: 'G' }, number));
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

it("squashes into a base that requires signed commits, as the token's user", async () => {
  const owner = gitea.as('owner');
  const { path, url, token: blind } = await createGiteaRepository(gitea, 'signed');
  const connect = (token) =>
    release.repositories.connectRepository({
      ...{ project: 'S', url },
      forge: { kind: 'gitea', credential: { token } },
    });
  expect((await connect(blind)).commitAuthor.name).toBe('Yardmaster');
  const token = await gitea.token('yardmaster', ['write:repository', 'read:user']);
  const hideEmail = (hide_email) =>
    gitea.as('yardmaster')('PATCH', '/user/settings', { hide_email });
  await hideEmail(true);
  const { email: shown } = await (await fetch(`${gitea.url}/api/v1/users/yardmaster`)).json();
  expect((await connect(token)).commitAuthor.email).toBe(shown);
  await hideEmail(false);
  const { commitAuthor } = await connect(token);
  expect(commitAuthor).toEqual({ name: 'yardmaster', email: 'yardmaster@example.com' });

  const { file, signingKey } = await makeKey(await release.scratch(), '-t', 'ed25519');
  await release.testbed.client(ForgeServiceDefinition, admin).updateForgeSettings({
    ...{ project: 'S', signingKey },
    ...{ settings: { mergeMethod: 'squash' }, updateMask: ['merge_method'] },
  });
  await gitea.addSigningKey('yardmaster', file);
  await release.testbed.publish(topics.project, { key: 'S' });

  const runner = { kind: 'runner', id: 'r', name: 'r', projects: [], tags: [] };
  const forges = release.testbed.client(ForgeServiceDefinition, runner);
  const { authorization } = await forges.getGitCredential({ project: 'S' });
  const repositories = release.testbed.client(RepositoryServiceDefinition, runner);
  const sign = async (commit) =>
    (await repositories.signCommit({ project: 'S', commit })).signature;
  const git = new Git(await release.scratch(), { url, authorization: async () => authorization });
  await git.run(['clone', url, '.']);
  const start = await git.resolve('HEAD');
  const message = 'Work\n\nCo-authored-by: Grace <grace@example.com>';
  const tree = await commitFiles(git, { work: '1' });
  const commit = await writeCommit(
    git,
    { ...commitAuthor, sign },
    { tree, parents: [start], message },
  );
  const card = release.cardOf({ key: 'S' }, 1);
  await git.run(['push', url, `${commit}:refs/heads/${card.branch}`]);
  await owner('POST', `${path}/contents/moved`, { content: btoa('1') });
  await owner('POST', `${path}/branch_protections`, {
    rule_name: 'main',
    require_signed_commits: true,
  });

  const conventions = { subject: 'feat: work', trailers: ['Requested-by: Ada'] };
  await card.tell({ commit, ready: true, mergeCommit: commit, ...conventions });
  await shows(card, { state: 'merged', judgedCommit: commit, problem: undefined });
  const read = async (sha) => (await owner('GET', `${path}/git/commits/${sha}`)).commit;
  for (const sha of [commit, card.pull.head]) {
    expect((await read(sha)).verification).toMatchObject({ verified: true });
  }
  expect((await read('main')).message).toBe(
    'feat: work\n\nCo-authored-by: Grace <grace@example.com>\nRequested-by: Ada\n',
  );
}, 300_000);
