import { execa } from 'execa';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Git } from '#git';
import { admin, commitFiles, createRepository, freeAddress, person } from '#testing';
import { serveGit } from './git-server.js';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterAll(() => release.testbed.close());

const as = (caller) => release.testbed.client(RepositoryServiceDefinition, caller);
const connect = (url, project = 'A') => release.repositories.connectRepository({ project, url });
const checkout = async (options?) => createRepository(await release.scratch(), options);
const refused = (url, sentence) =>
  expect(connect(url)).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringMatching(sentence),
  });

describe('connecting', () => {
  it.each([
    ['', /^No repository was named; give/],
    ['/no/such/folder', /^There is no folder \/no\/such\/folder on the server; check/],
    ['projects/shop', /is a relative path.*; give an absolute path/],
    ['~/shop', /is a relative path/],
    ['--bare', /looks like an option/],
    ['helper::address', /; give an absolute path/],
    ['ftp://127.0.0.1/shop', /^That is not a URL of a git repository; give/],
  ])('refuses "%s"', refused);

  it.each([
    'https://me:hunter2@127.0.0.1/shop.git',
    'https://hunter2@127.0.0.1/shop.git',
    'ssh://me:hunter2@127.0.0.1/shop.git',
    'me:hunter2@127.0.0.1:shop.git',
  ])('refuses %s without repeating the secret', (url) => refused(url, /^(?!.*hunter2).*password/));

  it('refuses a folder that is no repository, and one with no commit', async () => {
    const git = new Git(await release.scratch());
    await refused(git.folder, /is not a git repository; run `git init`/);
    await git.run(['init']);
    await refused(git.folder, /has no commit on any branch yet; make a first commit/);
  });

  it('refuses a URL that cannot be reached', async () => {
    await refused(`http://${await freeAddress()}/shop.git`, /cannot be read \(.+\); check that/);
  });

  it.each([
    ['shallow', '--depth=1'],
    ['partial', '--filter=blob:none'],
  ])('refuses a %s clone, at a path or a URL, with a command that mends it', async (kind, cut) => {
    const whole = await checkout();
    await commitFiles(whole, { 'README.md': 'Second' });
    await whole.run(['config', 'uploadpack.allowFilter', 'true']);
    const cwd = await release.scratch();
    await execa('git', ['clone', cut, pathToFileURL(whole.folder).href, cwd]);
    const server = await serveGit(cwd);
    try {
      for (const url of [cwd, server.url]) await refused(url, `is a ${kind} clone.*; run`);
      const { message } = await as(admin)
        .inspectRepository({ url: cwd })
        .catch((error) => error);
      await execa(/`(.+)`/.exec(message)[1], { cwd, shell: true });
      for (const url of [cwd, server.url]) expect((await connect(url)).baseBranch).toBe('main');
      await release.clone(server.url);
    } finally {
      server.close();
    }
  });

  it('refuses SHA-256, with a command that makes a copy to use', async () => {
    const git = new Git(await release.scratch());
    await git.run(['init', '--object-format=sha256', '--initial-branch=main']);
    await commitFiles(git, { a: '1' });
    const server = await serveGit(git.folder);
    await refused(server.url, /by SHA-256/).finally(server.close);
    const { message } = await connect(git.folder).catch((error) => error);
    await execa(/SHA-256.*`(.+)`/.exec(message)[1], { cwd: git.folder, shell: true });
    expect((await connect(join(git.folder, 'NEW'))).baseBranch).toBe('main');
  });

  it('takes the repository from a subfolder, a linked worktree or a file URL', async () => {
    const git = await checkout({ branch: 'trunk' });
    const [inside, linked] = [join(git.folder, 'a b'), await release.scratch()];
    await mkdir(inside);
    await git.run(['worktree', 'add', '-b', 'feature', linked]);
    for (const url of [`${inside}/ `, linked, pathToFileURL(git.folder).href]) {
      expect(await connect(url)).toMatchObject({ url: git.folder, baseBranch: 'trunk' });
    }
  });

  it("finds the default branch of a person's checkout wherever its head is", async () => {
    const git = await checkout({ branch: 'master' });
    await git.run(['checkout', '-b', 'develop']);
    expect((await connect(git.folder)).baseBranch).toBe('master');

    const clone = await release.clone(git.folder);
    await clone.run(['checkout', 'master']);
    expect((await connect(clone.folder)).baseBranch).toBe('develop');

    await git.run(['checkout', '--detach']);
    expect((await connect(git.folder)).baseBranch).toBe('master');
  });

  it('replaces an earlier repository, and tells only members and runners where it is', async () => {
    const git = await checkout();
    await connect((await checkout()).folder, 'B');
    await connect(git.folder, 'B');
    const get = (caller) => as(caller).getRepository({ project: 'B' });
    const runner = (...projects) => ({ kind: 'runner', id: 'r', name: 'r', projects, tags: [] });
    const round = { kind: 'round', id: 'r', attempt: 'a', project: 'B', card: 'B-1' };
    for (const caller of [person('member', 'B'), runner(), runner('B')]) {
      expect(await get(caller)).toEqual({
        project: 'B',
        forge: 'git',
        url: git.folder,
        baseBranch: 'main',
        id: expect.any(String),
        commitAuthor: expect.any(Object),
        signsCommits: false,
      });
    }
    await expect(get(runner('C'))).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(get(person('owner', 'C'))).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(get(round)).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
  });
});

describe('inspecting', () => {
  const tested = { 'package.json': '{"scripts": {"test": "jest"}}' };

  it.each([
    [{ ...tested, 'package-lock.json': '{}', '.ci/run': '' }, 'npm ci', '.ci/run'],
    [
      { ...tested, 'yarn.lock': `__metadata:\n${'#\n'.repeat(1e6)}` },
      'yarn install --immutable',
      'yarn test',
    ],
    [{ 'go.mod': '', 'vendor/modules.txt': '' }, '', 'go test ./...'],
  ])('suggests commands, case %#', async (files, installCommand, checkCommand) => {
    const { folder: url } = await checkout({ files });
    const suggested = await as(admin).inspectRepository({ url });
    expect(suggested).toMatchObject({ baseBranch: 'main', installCommand, checkCommand });
  });

  it('reads a repository at a URL', async () => {
    const server = await serveGit((await checkout({ branch: 'stable', files: tested })).folder);
    const suggested = await as(admin).inspectRepository({ url: server.url }).finally(server.close);
    expect(suggested).toMatchObject({ baseBranch: 'stable', checkCommand: 'npm test' });
  });

  it("lists the branches, and names the repository's own user", async () => {
    const git = await checkout();
    await git.run(['branch', 'develop']);
    await git.run(['config', 'user.name', 'Shop Bot']);
    await git.run(['config', 'user.email', 'bot@example.com']);
    expect(await as(admin).inspectRepository({ url: git.folder })).toMatchObject({
      branches: ['main', 'develop'],
      commitAuthor: 'Shop Bot <bot@example.com>',
    });
  });

  it('is for admins', async () => {
    const call = as(person('owner')).inspectRepository({ url: release.testbed.home });
    await expect(call).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
  });
});
