import { jest } from '@jest/globals';
import { execa } from 'execa';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startGitea, startInstallation, until } from '#testing';

// On Arm, Gitea runs in an emulator.
jest.setTimeout(900_000);

let gitea, installation;
beforeAll(async () => {
  gitea = await startGitea();
  installation = await startInstallation({
    env: { YARDMASTER_RELEASE_POLL_MS: '2000', YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' },
  });
});
afterAll(async () => {
  await gitea?.close();
  await installation?.close();
});

it('gives jobs LFS content and a private submodule from Gitea, and uploads new content', async () => {
  for (const name of ['shop', 'library']) {
    const repository = { name, private: true, auto_init: true, default_branch: 'main' };
    await gitea.as('owner')('POST', '/user/repos', repository);
  }
  const token = await gitea.token('owner', ['write:repository']);
  const home = { PATH: process.env.PATH, HOME: installation.folder };
  const sh = (script) =>
    execa('sh', ['-ec', script], { cwd: installation.folder, env: home, extendEnv: false });
  const login = gitea.url.replace('//', `//owner:${token}@`);
  await writeFile(join(installation.folder, '.git-credentials'), `${login}\n`);
  await sh(`git config --global credential.helper store
    git config --global user.name Owner; git config --global user.email owner@example.com
    git lfs install
    git clone ${gitea.url}/owner/shop.git; cd shop
    git submodule add ../library.git lib
    git config -f .gitmodules submodule.lib.url git@127.0.0.1:owner/library.git
    git lfs track '*.bin'; seq 1000 >fixture.bin
    git add -A; git commit -m Assets; git push`);

  const ready = 'grep -qx 1000 fixture.bin && test -f lib/README.md';
  const agent = `${ready} && ! grep -rq ${token.slice(0, 20)}[0-9a-f] .git && seq 50000 >new.bin`;
  const created = await installation.raw(
    [
      ...['project', 'create', 'G', '--repo', `${gitea.url}/owner/shop`, '--forge', 'gitea'],
      ...['--token-file', '-', '--auto-merge', '--agent-command', agent],
      ...['--check', `${ready} && grep -qx 50000 new.bin`],
    ],
    { input: token },
  );
  expect(created.stderr).toBe('');
  await installation.cli('card', 'add', 'G', 'Add an asset');
  await installation.cli('card', 'run', 'G-1');
  const card = await until(async () => {
    const shown = await installation.cli('card', 'show', 'G-1');
    return (shown.column === 'completed' || shown.needs === 'member') && shown;
  }, 600_000);
  expect(card.rounds).toMatchObject([{ phase: 'finished' }]);

  await sh(`git clone ${gitea.url}/owner/shop.git fresh`);
  expect((await sh('git -C fresh show HEAD:new.bin')).stdout).toMatch(/^version https:\/\/git-lfs/);
  expect(await readFile(join(installation.folder, 'fresh/new.bin'), 'utf8')).toMatch(/\n50000\n$/);
});
