import { mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { commitFiles, person, until } from '#testing';
import { serveGit } from './git-server.js';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterEach(() => release.closePullRequests());
afterAll(() => release.testbed.close());

describe('a pull request', () => {
  it('is a draft from the first commit, and is checked only while it is ready', async () => {
    const project = await release.project();
    await project.configure('make check', 'make');
    const card = project.card();
    const tags = [{ name: 'gpu', source: 'the project' }];
    const commit = await card.work({ a: '1' }, { ready: false, tags });
    expect(card.pull).toMatchObject({
      number: 1,
      state: 'draft',
      judgedCommit: commit,
      checks: [],
    });

    await card.tell({ ready: true });
    const job = await card.nextJob();
    expect(job).toMatchObject({ order: '1', tags, timeLimitSeconds: 45 * 60 });
    expect(job.check).toEqual({
      branch: card.branch,
      commit,
      setupCommand: 'make',
      command: 'make check',
      trial: false,
      installOnly: false,
    });
    await card.report(job, {});
    await card.shows({ state: 'open', checksState: 'pending', checks: [{ state: 'running' }] });

    await card.tell({ ready: false });
    await card.shows({ state: 'draft', checks: [{ state: 'cancelled' }] });
    await until(() => card.jobs().length === 0);
  });

  it("never shows a new commit beside the old head's facts", async () => {
    const project = await release.project({ check: 'echo no good; false' });
    const card = project.card();
    await card.work({ a: 'card' });
    await card.runCheck();
    await project.push('main', { a: 'person' });
    const red = { checksState: 'failed', checks: [{ outputTail: 'no good' }], conflicts: ['a'] };
    await card.shows(red);
    await card.tell({ ready: false });
    await card.shows({ state: 'draft', ...red });

    const commit = await card.work({ a: 'person' });
    expect(card.pull).toMatchObject({
      judgedCommit: commit,
      checksState: 'pending',
      conflicts: [],
    });
    const { pullRequests } = await release.reader.listPullRequests({ card: card.key });
    expect(pullRequests[0].checks.map(({ state }) => state)).toEqual(['queued', 'failed']);
  });

  it('is closed by a new branch, whose first commit may be the old head', async () => {
    const project = await release.project();
    const card = project.card();
    const commit = await card.work({ a: '1' });
    await card.nextJob();
    await card.tell({ branch: 'card/again', commit: undefined, ready: false });
    await card.shows({ number: 1, state: 'closed' });
    await until(() => card.jobs().length === 0);

    await project.origin.run(['branch', 'card/again', commit]);
    await card.tell({ commit });
    await card.shows({ number: 2, state: 'draft', branch: 'card/again', seenCommit: commit });
    const { pullRequests } = await release.reader.listPullRequests({ card: card.key });
    expect(pullRequests).toMatchObject([{ number: 2 }, { number: 1, replacedBy: 2 }]);
  });

  it('is merged when a person merges it, and more work opens another', async () => {
    const { git, ...project } = await release.project();
    const card = project.card();
    const commit = await card.work({ a: '1' }, { ready: false });
    await project.push('main', { b: '1' });
    await git.run(['merge', '--no-ff', commit]);
    const mergedCommit = await git.resolve('HEAD');
    await commitFiles(git, { c: '1' });
    await git.run(['push', 'origin', 'HEAD:main']);
    await card.shows({ state: 'merged', mergedCommit });
    expect((await release.reader.getDiff({ card: card.key })).files).toMatchObject([{ path: 'a' }]);

    await card.work({ d: '1' });
    expect(card.pull).toMatchObject({ number: 2, state: 'open' });
  });

  it('says so while its branch is deleted or emptied', async () => {
    const { origin, ...project } = await release.project();
    const card = project.card();
    const commit = await card.green({ a: '1' });
    await origin.run(['branch', '-D', card.branch]);
    await card.shows({ state: 'open', problem: expect.stringMatching(/was deleted.*; push/) });
    await origin.run(['branch', card.branch, 'main']);
    await card.shows({ state: 'open', problem: expect.stringMatching(/was reset.*; push/) });
    await origin.run(['branch', '-f', card.branch, commit]);
    await card.shows({ head: commit, checksState: 'passed', problem: undefined });
  });
});

describe('checks', () => {
  it('withdraws the check of a head that is gone, and ignores its result', async () => {
    const card = (await release.project({ check: 'false' })).card();
    await card.work({ a: '1' });
    const old = await card.nextJob();
    const commit = await card.work({ a: '2' });
    await card.report(old, { outcome: { result: Result.SUCCEEDED } });
    expect(await card.runCheck()).toBe(commit);
    await card.shows({ checksState: 'failed', checks: [{ commit }] });
  });

  it('tries again a check that could not be run, but not one that ran out of time', async () => {
    const card = (await release.project()).card();
    await card.work({ a: '1' });
    const outcome = { result: Result.FAILED, summary: 'The disk is full; free some space.' };
    await card.report(await card.nextJob(), { outcome });
    await card.shows({ checksState: 'pending', problem: expect.stringContaining('disk is full') });

    const late = { result: Result.REJECTED, summary: 'Out of time.', outputTail: 'Testing\n' };
    await card.report(await card.nextJob(), { outcome: late });
    const { checks } = await card.shows({ checksState: 'failed', problem: undefined });
    expect(checks[0].outputTail).toBe('Testing\n\nOut of time.');
  });

  it("follows the project's check command, and calls nothing green before it is known", async () => {
    const project = await release.project({ check: null });
    const card = project.card();
    await card.work({ a: '1' });
    expect(card.pull.checksState).toBe('pending');
    await project.configure('');
    await card.shows({ checksState: 'none', checks: [] });
    for (const [command, checksState] of [
      ['true', 'passed'],
      ['false', 'failed'],
    ]) {
      await project.configure(command);
      await card.runCheck();
      await card.shows({ checksState });
    }
  });

  it('sees a check that ended while the service was down', async () => {
    const card = (await release.project()).card();
    await card.work({ a: '1' });
    await release.whileDown(() => card.runCheck());
    await card.shows({ checksState: 'passed' });
  });

  it('takes two hundred cards at once', async () => {
    const project = await release.project();
    const commit = await project.push('work', { a: '1' });
    const cards = Array.from({ length: 200 }, project.card);
    const input = cards.map(({ branch }) => `create refs/heads/${branch} ${commit}\n`).join('');
    await project.origin.run(['update-ref', '--stdin'], { input });
    await Promise.all(cards.map((card) => card.tell({ commit, ready: true })));
    await until(() => cards.every((card) => card.jobs().length === 1 && card.pull));
    expect(new Set(cards.map(({ pull }) => pull.number)).size).toBe(200);
  });
});

describe('the repository', () => {
  it('is fetched again after the mirror is deleted, or is left with a lock file', async () => {
    const project = await release.project();
    const card = project.card();
    await card.work({ a: '1' });
    await writeFile(join(project.mirror.folder, 'refs/heads', `${card.branch}.lock`), '');
    await card.work({ a: '2' });
    await rm(project.mirror.folder, { recursive: true, maxRetries: 5 });
    await card.work({ a: '3' });
    await card.shows({ problem: undefined });
  });

  it('is named on the card while it cannot be read', async () => {
    const { origin, ...project } = await release.project();
    const card = project.card();
    const commit = await project.push(card.branch, { a: '1' });
    await rename(origin.folder, `${origin.folder}-away`);
    await card.tell({ commit, ready: true });
    await card.shows({ seenCommit: '', problem: expect.stringMatching(/cannot be read.*; check/) });
    await rename(`${origin.folder}-away`, origin.folder);
    await card.shows({ seenCommit: commit, problem: undefined });
  });

  it('holds up no other project and no shutdown while it hangs, and then merges over HTTP', async () => {
    const slow = await release.project({ check: '' });
    const server = await serveGit(slow.origin.folder);
    try {
      await release.repositories.connectRepository({ project: slow.key, url: server.url });
      const card = slow.card();
      const commit = await card.work({ a: '1' });
      server.hangs = true;
      await until(() => server.hung);
      await card.wantMerge();
      await (await release.project()).card().green({ a: '1' });
      await release.whileDown(() => (server.hangs = false));
      await card.shows({ state: 'merged', mergedCommit: commit });
    } finally {
      server.close();
    }
  });
});

describe('the diff', () => {
  it('names every file, and includes the patches that are text and small enough', async () => {
    const lines = 'one\ntwo\nthree\nfour\n';
    const files = { gone: 'gone\n', old: lines, link: 'file\n' };
    const { git, ...project } = await release.project({ files });
    const card = project.card();
    await git.run(['rm', 'gone', 'link']);
    await git.run(['mv', 'old', 'new']);
    await symlink('new', join(git.folder, 'link'));
    await mkdir(join(git.folder, ':odd'));
    const odd = ':odd/-"a b"\t修复\n.txt';
    const commit = await commitFiles(git, {
      [odd]: 'diff --git a/x b/x\n',
      binary: '\0\u0001',
      huge: 'line\n'.repeat(1e6),
      long: 'line\n'.repeat(2e5),
      zebra: 'last\n',
    });
    await git.run(['push', 'origin', `HEAD:refs/heads/${card.branch}`]);
    const baseCommit = await project.base();
    await project.push('main', { other: '1' });
    await card.tell({ commit });
    await card.shows({ seenCommit: commit });

    const patch = (text) => expect.stringContaining(text);
    expect(await release.reader.getDiff({ card: card.key })).toMatchObject({
      baseCommit,
      headCommit: commit,
      files: [
        { path: odd, change: 'added', additions: 1, patch: patch('\n+diff --git a/x b/x\n') },
        { path: 'binary', omitted: 'binary', patch: '' },
        { path: 'gone', change: 'deleted', deletions: 1, patch: patch('\n-gone\n') },
        { path: 'huge', omitted: 'too_large', patch: '' },
        { path: 'link', change: 'modified', patch: expect.stringMatching(/-file\n.*\+new/s) },
        { path: 'long', omitted: 'too_large', additions: 2e5, patch: '' },
        { path: 'new', oldPath: 'old', change: 'renamed', patch: patch('rename from old') },
        { path: 'zebra', patch: expect.stringMatching(/^diff --git a\/zebra .*\+last\n$/s) },
      ],
    });
  });

  it('is bounded in all', async () => {
    const card = (await release.project()).card();
    const text = `${'x'.repeat(999)}\n`.repeat(500);
    await card.work(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`f${n}`, text])));
    const { files } = await release.reader.getDiff({ card: card.key });
    expect(files.map(({ omitted }) => omitted)).toEqual([
      ...Array(6).fill(undefined),
      ...Array(34).fill('too_large'),
    ]);
  });

  it('outlives an update, the merge, the branch and the mirror', async () => {
    const project = await release.project({ check: '' });
    const card = project.card();
    await card.work({ a: '1' });
    await card.work({ b: '1' });
    await project.push('main', { other: '1' });
    await card.wantMerge();
    await card.shows({ state: 'merged' });
    await rm(project.mirror.folder, { recursive: true, maxRetries: 5 });
    const { files } = await release.reader.getDiff({ card: card.key });
    expect(files.map(({ path }) => path)).toEqual(['a', 'b']);
  });

  it.each(['merge', 'squash', 'rebase'])(
    'is whole at every moment of a %s',
    async (mergeMethod) => {
      const project = await release.project({ check: '' });
      await project.setForge({ mergeMethod });
      const card = project.card();
      await card.work({ a: '1' });
      await card.work({ b: '1' });
      await project.push('main', { other: '1' });
      await card.wantMerge();
      for (let merged = false; !merged;) {
        merged = card.pull.state === 'merged';
        const { files } = await release.reader.getDiff({ card: card.key });
        expect(files.map(({ path }) => path)).toEqual(['a', 'b']);
      }
    },
  );

  it('shows what has changed since a commit, less what came from the base', async () => {
    const project = await release.project({ check: '' });
    const card = project.card();
    const since = await card.work({ a: '1\n', b: '1\n' });
    await card.work({ b: '2\n' });
    await project.push('main', { other: '1' });
    await card.wantMerge();
    await card.shows({ state: 'merged' });
    const diffSince = (commit) => release.reader.getDiff({ card: card.key, since: commit });
    expect((await diffSince(since)).files).toMatchObject([
      { path: 'b', patch: expect.stringContaining('-1\n+2\n') },
    ]);
    await expect(diffSince('main')).rejects.toMatchObject({ reason: 'BAD_COMMIT' });
    await expect(diffSince('1'.repeat(40))).rejects.toMatchObject({ reason: 'NO_COMMIT' });
  });

  it('is refused for a card that has none, and to outsiders', async () => {
    await expect(release.reader.getDiff({ card: 'Z-1' })).rejects.toThrow(/no pull request yet/);
    const outsider = release.testbed.client(PullRequestServiceDefinition, person('owner', 'Z'));
    await expect(outsider.getDiff({ card: 'PA-1' })).rejects.toMatchObject({ reason: 'NO_CARD' });
  });
});
