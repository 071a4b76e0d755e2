import { execa } from 'execa';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { eventually, prepareInstallation, startGitHub, until } from '#testing';
import { launchBrowser } from '#testing/browser';

let installation, github, browser, gate, trace;

beforeAll(async () => {
  github = await startGitHub();
  gate = createServer();
  await once(gate.listen(0, '127.0.0.1'), 'listening');
  // Polling is too slow to matter here, so only webhooks report changes on the forge.
  installation = await prepareInstallation({
    env: { YARDMASTER_RELEASE_POLL_MS: '600000', YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' },
  });
  // Git notes the arguments of each of its processes here.
  installation.env.GIT_TRACE = trace = join(installation.folder, 'git-trace');
  await installation.up();
  browser = await launchBrowser(installation);
});
afterAll(async () => {
  gate.close().closeAllConnections();
  await browser?.close();
  await installation.close();
  await github.close();
});

it('takes a card through a private repository on GitHub, and shows its token nowhere', async () => {
  const shop = github.createRepository();
  shop.collaborators.set('maintainer', 'write');
  const agent = `brief=$(cat)
    case $brief in
      *'Say please'*) echo 'hello, please' > greeting ;;
      *'expected hello'*) echo hello > greeting ;;
      *) echo helo > greeting; { env; git config --list; } > seen
         git add . && git commit -qm Greet
         node -e 'fetch("http://127.0.0.1:${gate.address().port}")' ;;
    esac`;
  const create = ['project', 'create', 'G', '--repo', shop.url, '--agent-command', agent];
  expect((await installation.raw(create)).stderr).toContain('cannot be read');
  const forge = ['--forge', 'github', '--token-file', '-'];
  expect(await installation.raw([...create, ...forge], { input: github.token })).toMatchObject({
    stderr: '',
  });
  await installation.cli('project', 'set', 'G', '--allow-host', `127.0.0.1:${gate.address().port}`);
  await installation.cli('forge', 'set', 'G', '--expect', 'test');
  const { webhook } = await installation.cli('forge', 'show', 'G');
  expect((await fetch(webhook.url, { method: 'POST', body: '{}' })).status).toBe(401);
  shop.webhooks.subscribe(webhook);

  const page = await browser.signedIn();
  await page.goto('/projects/G/settings/repository');
  await page.getByLabel('Merge method').selectOption('squash');
  await page.getByRole('button', { name: 'Try and save' }).click();
  await page.getByText('The settings work, and are saved.').waitFor();
  expect(await page.getByLabel('Webhook secret').inputValue()).toBe(webhook.secret);

  const held = once(gate, 'request');
  await installation.cli('card', 'add', 'G', 'Greet the visitor');
  await installation.cli('card', 'run', 'G-1');
  const pull = await until(() => shop.pulls[0]);
  expect(pull.draft).toBe(true);
  (await held)[1].end();
  await until(() => !pull.draft);

  const greets = (text) =>
    eventually(() => expect(shop.bare.git(['show', `${pull.headSha}:greeting`]).trim()).toBe(text));
  shop.check(pull.headSha, {
    name: 'test',
    conclusion: 'failure',
    log: 'expected hello, got helo',
  });
  await greets('hello');
  shop.review(pull.number, {
    author: 'maintainer',
    state: 'CHANGES_REQUESTED',
    body: 'Say please',
  });
  await greets('hello, please');
  shop.review(pull.number, { author: 'maintainer', state: 'APPROVED' });

  shop.check(pull.headSha, { name: 'test' });
  await page.goto('/projects/G/cards/G-1/evidence');
  const details = page.getByRole('link', { name: 'Details' });
  await page.getByRole('region', { name: 'Work', exact: true }).locator(details).first().waitFor();
  await page.getByRole('navigation', { name: 'Card' }).locator(details).click();
  const link = page.getByRole('link', { name: 'Pull request on the forge' });
  expect(await link.getAttribute('href')).toBe(`${github.url}/acme/shop/pull/1`);
  await installation.cli('card', 'merge', 'G-1');
  await page.getByRole('link', { name: 'Train', exact: true }).click();
  await page.getByRole('region', { name: 'In line' }).getByText('Checking').waitFor();
  expect((await installation.raw(['train', 'G'])).stdout).toMatch(/^1\. +G-1 +Greet the visitor/);

  shop.check(pull.headSha, { name: 'test', conclusion: 'success' });
  await page.goto('/projects/G/cards/G-1/evidence');
  await page.getByRole('region', { name: 'Receipt' }).getByText('test: passed').waitFor();
  const merged = shop.branches.get('main');
  expect(shop.bare.git(['rev-list', '--count', merged]).trim()).toBe('2');
  expect((await installation.raw(['card', 'show', 'G-1'])).stdout).toContain(
    `#1 merged into main as ${merged.slice(0, 8)}`,
  );
  expect(await browser.closePages()).toEqual([]);

  const [seen, commands] = [shop.bare.git(['show', 'main:seen']), await readFile(trace, 'utf8')];
  expect(seen).toContain('YARDMASTER_CARD=G-1');
  expect(commands).toMatch(/git push .*refs\/heads\/card\//);
  for (const secret of [github.token, btoa(`x-access-token:${github.token}`)]) {
    expect(seen + commands).not.toContain(secret);
    const files = await execa('grep', ['-rlFf', '-', installation.home], {
      input: secret,
      reject: false,
    });
    expect(files.stdout).toBe('');
  }
}, 120_000);
