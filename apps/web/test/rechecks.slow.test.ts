import { createServer } from 'node:http';
import { join } from 'node:path';
import { Git } from '#git';
import { commitFiles, eventually, until } from '#testing';
import { button, expectAccessible, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp({
  env: { YARDMASTER_RELEASE_POLL_MS: '500', YARDMASTER_RELEASE_INSTALL_POLL_MS: '500' },
});
const cli = (...args) => app.installation.cli(...args);
const shows = (card, facts) =>
  eventually(async () => expect(await app.installation.card(card)).toMatchObject(facts), 90_000);

/** Stands for something outside the repository on which a check depends. */
let server, host;
const statuses = new Map();
beforeAll(async () => {
  server = createServer(async ({ url }, response) =>
    response.writeHead((await statuses.get(url)?.()) ?? 200).end(),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  host = `127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());

async function runCard(key, ...flags) {
  const page = await app.openProject(key, '--auto-merge', ...flags);
  await cli('card', 'add', key, 'Work');
  await cli('card', 'run', `${key}-1`);
  await page.goto(`/projects/${key}/cards/${key}-1`);
  return page;
}

test('a card waits for a failing base without a round, and merges once that is mended', async () => {
  const check = 'test -e mended || { echo The base is broken; exit 1; }';
  const page = await runCard('BASE', '--agent-command', 'echo hi > hi', '--check', check);
  await shows('BASE-1', { waiting: { reason: 'base_failed' }, needs: 'member' });
  await see(page, 'The check fails on main itself');
  await openTab(page, 'Evidence');
  const base = page.getByRole('region', { name: 'Base branch' });
  await base.getByRole('button', { name: /test -e mended/ }).click();
  await see(base.getByRole('log'), /^The base is broken/);
  await expectAccessible(page);
  const [{ baseCheck }] = await cli('card', 'checks', 'BASE-1');
  const log = await app.installation.raw(['card', 'log', 'BASE-1', '--check', baseCheck.check.id]);
  expect(log.stdout).toMatch(/^The base is broken/m);

  await commitFiles(new Git(join(app.installation.folder, 'BASE')), { mended: '' });
  await shows('BASE-1', { column: 'completed', rounds: [{ cause: 'playbook' }] });
}, 180_000);

test('Run has the agent mend the base', async () => {
  const agent = 'if grep -q "fails on main too"; then touch mended; else echo hi > hi; fi';
  const page = await runCard('MEND', '--agent-command', agent, '--check', 'test -e mended');
  await shows('MEND-1', { waiting: { reason: 'base_failed' } });
  await button(page, 'Run MEND-1').click();
  await shows('MEND-1', { column: 'completed', rounds: [{}, { cause: 'fix' }] });
}, 180_000);

test('each idle fix round gets one recheck, and Recheck frees a card that has used them up', async () => {
  let checks = 0;
  let clicks = Promise.resolve();
  statuses.set('/flaky', async () => {
    // The check lasts until both clicks have been made.
    await clicks;
    return ++checks <= 5 ? 500 : 200;
  });
  const check = `test ! -e hi || curl -fsS http://${host}/flaky`;
  const flags = ['--agent-command', 'echo hi > hi', '--check', check, '--allow-host', host];
  const page = await runCard('FLAKY', ...flags);
  await shows('FLAKY-1', { parking: { reason: 'loop' }, rounds: [{}, {}, {}, {}] });
  expect(checks).toBe(4);

  clicks = button(page, 'Recheck FLAKY-1').dblclick();
  await clicks;
  await until(() => checks === 5, 60_000);
  await shows('FLAKY-1', { parking: { reason: 'loop' } });
  await cli('card', 'recheck', 'FLAKY-1');
  await shows('FLAKY-1', { column: 'completed', rounds: [{}, {}, {}, {}] });
  expect(checks).toBe(6);
  const refusal = await app.installation.raw(['card', 'recheck', 'FLAKY-1']);
  expect(refusal).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('has merged') });
}, 180_000);

test('a check that was refused a host costs no round, and runs again once that is allowed', async () => {
  const check = `curl -fsS --noproxy '' --proxy "$HTTP_PROXY" http://${host}/`;
  const page = await runCard('HOST', '--agent-command', 'echo hi > hi', '--check', check);
  const waiting = { reason: 'host_refused', message: expect.stringContaining(host) };
  await shows('HOST-1', { waiting, needs: 'owner' });
  await openTab(page, 'Evidence');
  await see(page, 'Host refused');
  await cli('project', 'set', 'HOST', '--allow-host', host);
  await shows('HOST-1', { column: 'completed', rounds: [{ cause: 'playbook' }] });
}, 180_000);

test('the install runs ahead when its inputs change, and a trial reports its failure', async () => {
  let installs = 0;
  statuses.set('/install', () => (++installs <= 2 ? 200 : 500));
  const install = `curl -fsS http://${host}/install`;
  await app.openProject('WARM', '--install', install, '--allow-host', host);
  await until(() => installs === 1, 60_000);
  expect(await cli('project', 'try', 'WARM')).toMatchObject({ state: 'passed' });
  expect(installs).toBe(1);

  await commitFiles(new Git(join(app.installation.folder, 'WARM')), { 'package.json': '{}' });
  await until(() => installs === 2, 60_000);
  await cli('project', 'set', 'WARM', '--env', 'MODE=strict');
  const trial = await app.installation.raw(['project', 'try', 'WARM']);
  expect(trial).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/No card could start.*install/),
  });
}, 180_000);
