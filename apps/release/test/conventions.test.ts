import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { writeCommit } from '#git';
import { admin, startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';
import { makeKey, verifyCommits } from './signatures.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseTestbed({ YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' });
});
afterEach(() => release.closePullRequests());
afterAll(() => Promise.all([release.testbed.close(), github.close()]));

const BOT = { name: 'Shop Bot', email: 'bot@example.com' };
const commitAuthor = 'Shop Bot <bot@example.com>';
const runner = { kind: 'runner', id: 'r', name: 'r', projects: [], tags: [] };
const as = (caller) => release.testbed.client(RepositoryServiceDefinition, caller);
const authorOf = async ({ key }) => (await as(runner).getRepository({ project: key })).commitAuthor;

/** A card with a commit of an agent's and one of a person's, behind a base that has moved. */
async function sharedWork(project) {
  const { git } = project;
  const card = project.card();
  for (const [file, author, message] of [
    ['a', commitAuthor, 'Add a\n\nCo-authored-by: Model <model@example.com>\nRequested-by: Ada'],
    ['b', 'Grace <grace@example.com>', 'Add b'],
  ]) {
    await writeFile(join(git.folder, file), '1');
    await git.run(['add', file]);
    await git.run(['commit', `--author=${author}`, `--message=${message}`]);
  }
  const commit = await git.resolve('HEAD');
  await project.reset(card.branch, commit);
  const base = await project.push('main', { other: '1' });
  const conventions = { subject: 'feat: work', trailers: ['Requested-by: Ada'] };
  await card.tell({ commit, ready: true, mergeCommit: commit, ...conventions });
  await card.shows({ state: 'merged' });
  return { commit, base };
}

describe('the commit author', () => {
  it("is a local repository's own user, until an owner names another", async () => {
    const project = await release.project();
    await project.origin.run(['config', 'user.name', 'Ada']);
    await project.origin.run(['config', 'user.email', 'ada@example.com']);
    expect(await authorOf(project)).toEqual({ name: 'Ada', email: 'ada@example.com' });

    await expect(project.setForge({ commitAuthor: 'Bot' })).rejects.toThrow('write it like');
    await project.setForge({ commitAuthor });
    expect(await project.setForge({ mergeMethod: 'squash' })).toMatchObject({ commitAuthor });
    expect(await authorOf(project)).toEqual(BOT);
    expect(await project.setForge({ commitAuthor: '' })).toMatchObject({
      commitAuthor: '',
      effectiveCommitAuthor: 'Ada <ada@example.com>',
    });
  });

  it("follows a change to a local repository's user", async () => {
    const project = await release.project();
    await project.origin.run(['config', 'user.name', 'Ada']);
    await project.origin.run(['config', 'user.email', 'ada@example.com']);
    // An answer is kept only once the config is a second old.
    const written = Date.now();
    await until(() => Date.now() > written + 1100);
    expect(await authorOf(project)).toMatchObject({ name: 'Ada' });
    await project.origin.run(['config', 'user.name', 'Ada L']);
    expect(await authorOf(project)).toMatchObject({ name: 'Ada L' });
  });

  it("is the forge's account, also for a project from before it was looked up", async () => {
    const project = await release.project({ github });
    await release.testbed.query('UPDATE release.repositories SET forge_account = NULL');
    github.faults.down = true;
    expect((await authorOf(project)).name).toBe('Yardmaster');
    github.faults.down = false;
    expect((await authorOf(project)).name).toBe('Yard Bot');
    github.faults.down = true;
    const remembered = await authorOf(project);
    github.faults.down = false;
    expect(remembered.name).toBe('Yard Bot');
  });
});

describe('a merge', () => {
  const CREDITS = [
    'Co-authored-by: Model <model@example.com>',
    'Requested-by: Ada',
    'Co-authored-by: Grace <grace@example.com>',
  ];

  it.each([
    ['merge', ['Shop Bot: feat: work'], ['Requested-by: Ada']],
    ['squash', ['Shop Bot: feat: work'], CREDITS],
    ['rebase', ['Grace: Add b', 'Shop Bot: Add a'], ['Requested-by: Ada']],
  ])(
    "by %s has the project's identity, signature and words",
    async (mergeMethod, log, trailers) => {
      const project = await release.project({ check: '' });
      const settings = await project.setForge({ mergeMethod, commitAuthor, signCommits: true });
      const { base } = await sharedWork(project);
      const written = async (format) =>
        (await project.origin.run(['log', '--first-parent', `--format=${format}`, `${base}..main`]))
          .split('\n')
          .filter(Boolean);

      expect(await written('%an: %s')).toEqual(log);
      expect(new Set(await written('%cn <%ce>'))).toEqual(new Set([commitAuthor]));
      const last = await project.origin.run(['log', '-1', '--format=%(trailers)', 'main']);
      expect(last.split('\n').filter((line) => /-by:/.test(line))).toEqual(trailers);
      await verifyCommits(project.origin, settings.signingPublicKey, await written('%H'));
    },
  );

  it("by GitHub's own squash keeps the co-authors", async () => {
    const project = await release.project({ check: '', github });
    await project.setForge({ mergeMethod: 'squash', commitAuthor });
    await sharedWork(project);
    expect(project.hub.pulls[0].title).toBe('feat: work');
    const message = await project.origin.run(['log', '-1', '--format=%B', 'main']);
    expect(message.trim()).toBe(`feat: work\n\n${CREDITS.join('\n')}`);
  });
});

describe('the signing key', () => {
  it('is stored sealed, and kept while signing is off', async () => {
    const { setForge } = await release.project();
    const { signingKey, publicKey } = await makeKey(await release.scratch(), '-t', 'ed25519');
    await expect(setForge({}, undefined, publicKey)).rejects.toThrow('not the .pub file');
    const on = { signCommits: true, signingPublicKey: publicKey };
    expect(await setForge({}, undefined, signingKey)).toMatchObject(on);
    expect(await setForge({ signCommits: false })).toMatchObject({ ...on, signCommits: false });
    expect(await setForge({ signCommits: true })).toMatchObject(on);
    const stored = await release.testbed.query(
      "SELECT encode(sealed_signing_key, 'escape') FROM release.repositories",
    );
    expect(JSON.stringify(stored)).not.toContain('PRIVATE KEY');
  });

  it("signs for a runner, and only the project's own commits", async () => {
    const { key: project, git, setForge } = await release.project();
    const sign = async (commit, caller = runner) =>
      (await as(caller).signCommit({ project, commit })).signature;
    const write = (identity) =>
      writeCommit(git, { ...identity, sign }, { tree: 'HEAD', parents: [], message: 'Work' });
    await expect(write(BOT)).rejects.toMatchObject({ reason: 'NO_SIGNING_KEY' });

    const { signingPublicKey } = await setForge({ commitAuthor, signCommits: true });
    expect((await as(runner).getRepository({ project })).signsCommits).toBe(true);
    const commit = await write(BOT);
    await verifyCommits(git, signingPublicKey, [commit]);

    const signed = `${await git.run(['cat-file', 'commit', commit])}\n`;
    const tag = `object ${commit}\ntype commit\ntag v1\ntagger ${commitAuthor} 1 +0000\n\nTag\n`;
    await expect(write({ ...BOT, name: 'Ada' })).rejects.toMatchObject({ reason: 'BAD_COMMIT' });
    for (const text of [signed, tag, `${tag}\n${signed}`, '']) {
      await expect(sign(text)).rejects.toMatchObject({ reason: 'BAD_COMMIT' });
    }
    await expect(sign(signed, admin)).rejects.toMatchObject({ reason: 'CALLER' });
    await expect(sign(signed, { ...runner, projects: ['Z'] })).rejects.toThrow('no project');
  });
});
