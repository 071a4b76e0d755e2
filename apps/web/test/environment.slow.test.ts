import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { eventually, listenOnLoopback } from '#testing';
import { button, expectAccessible, openDialog, pick, see, useWebApp } from './web-app.js';

const app = useWebApp();
const cli = (...args) => app.installation.cli(...args);
const environmentOf = async (project) => (await cli('project', 'show', project)).environment;
const row = (page, name) => page.getByRole('listitem', { name, exact: true });
const closed = (page) => page.getByRole('dialog').waitFor({ state: 'detached' });

const site = createServer((_, response) => response.end('from the site'));
let host;
beforeAll(async () => (host = `127.0.0.1:${await listenOnLoopback(site)}`));
afterAll(() => site.close());

async function member(owner, project) {
  await owner.goto(`/projects/${project}/settings/members`);
  await pick(owner, 'Invite as', /^Member/);
  await button(owner, 'Make a link').click();
  const page = await app.browser.visitor();
  await page.goto(await owner.getByLabel('Invitation link').inputValue());
  await page.getByLabel('Your name').fill(`Member of ${project}`);
  await button(page, 'Join').click();
  await button(page, `Account: Member of ${project}`).waitFor();
  return page;
}

async function add(page, noun, fields) {
  await openDialog(button(page, `New ${noun}`));
  for (const [label, text] of Object.entries(fields)) {
    await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(text);
  }
  await button(page.getByRole('dialog'), 'Save').dblclick();
}

test('an owner fills in the environment, and a member can only read it', async () => {
  const page = await app.openProject('E');
  await page.goto('/projects/E/settings/environment');
  await page.getByLabel('Install command').fill('make deps');
  await page.getByLabel('Install inputs').fill('Makefile\n\ndeps/*.{c,h}\n');
  await page.getByLabel('npm registry').fill('https://me:pw@npm.example.com');
  await button(page, 'Save').click();
  await see(page, 'it takes no credentials');
  await page.getByLabel('npm registry').fill('https://npm.example.com');
  await button(page, 'Save').dblclick();
  await see(page, /^Saved\./);
  await button(page, 'Clear kept installs').dblclick();
  await see(page, 'Cleared.');

  await page.getByLabel('Host', { exact: true }).fill('10.0.0.7:5432');
  await see(page, "each runner's private network");
  await button(page, 'Allow').dblclick();
  await row(page, '10.0.0.7:5432').waitFor();
  await page.getByLabel('Host', { exact: true }).fill('https://Ads.example.com/pixel');
  await button(page, 'Deny').click();
  await row(page, 'ads.example.com').waitFor();

  await add(page, 'variable', { Name: 'HOME', Value: 'test' });
  await see(page, "HOME is the runner's to set");
  await page.getByLabel('Name').fill('NODE_ENV');
  await page.getByLabel('Name').press('Enter');
  await closed(page);
  await add(page, 'service', { Name: 'DB', Command: 'postgres', 'Ready command': 'pg_isready' });
  await closed(page);
  await add(page, 'secret file', { Path: '.env', Template: 'KEY=${API_KEY}\nMODE=${NODE_ENV}' });
  await closed(page);
  await see(row(page, '.env'), 'a variable called API_KEY.');
  await openDialog(button(row(page, 'db'), 'Edit'));
  await page.getByLabel('Ready command').fill('');
  await button(page.getByRole('dialog'), 'Save').click();
  await closed(page);

  expect(await environmentOf('E')).toEqual({
    installCommand: 'make deps',
    installInputs: ['Makefile', 'deps/*.{c,h}'],
    installGeneration: 1,
    variables: { NODE_ENV: 'test' },
    services: [{ name: 'db', command: 'postgres', readyCommand: '' }],
    allowedHosts: ['10.0.0.7:5432'],
    deniedHosts: ['ads.example.com'],
    openInternet: false,
    registries: { npm: 'https://npm.example.com/' },
    files: [{ path: '.env', template: 'KEY=${API_KEY}\nMODE=${NODE_ENV}' }],
  });

  const guest = await member(page, 'E');
  await guest.goto('/projects/E/settings/environment');
  await see(row(guest, 'db'), 'postgres');
  expect(await guest.getByRole('main').getByRole('button', { disabled: false }).count()).toBe(0);
}, 180_000);

test('what somebody else changes meanwhile is kept, or replaced only by choice', async () => {
  const page = await app.openProject('T', '--env', 'A=1', '--env', 'B=1');
  await page.goto('/projects/T/settings/environment');
  await page.getByLabel('PyPI index').fill('https://pypi.example.com/simple');
  await openDialog(button(row(page, 'A'), 'Edit'));
  await page.getByLabel('Value').fill('mine');

  await writeFile(join(app.installation.folder, 'template'), '\uFEFFa=${A}\r\nb=${C}\r\n');
  const { stderr } = await app.installation.raw([
    ...['project', 'set', 'T', '--env', 'A=the=irs', '--remove-env', 'B'],
    ...['--registry', 'go=https://go.example.com', '--secret-file-from', '~/.rc=template'],
  ]);
  expect(stderr).toBe('No job gets ~/.rc until there is a secret or a variable called C.');
  await see(page.getByRole('dialog'), 'the=irs');
  expect(await button(page.getByRole('dialog'), 'Save').isDisabled()).toBe(true);
  await button(page, 'Replace that one').click();
  await button(page.getByRole('dialog'), 'Save').click();
  await closed(page);
  await button(page, 'Save').click();
  await see(page, /^Saved\./);

  const { variables, registries, files } = await environmentOf('T');
  expect(variables).toEqual({ A: 'mine' });
  expect(Object.keys(registries)).toEqual(['go', 'pypi']);
  expect(files).toEqual([{ path: '~/.rc', template: 'a=${A}\nb=${C}\n' }]);
  await button(row(page, 'A'), 'Remove').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await row(page, 'A').waitFor({ state: 'detached' });
}, 180_000);

test('a card names the host that its install was refused, and one click lets it go on', async () => {
  const install = `curl -fsS --noproxy '' http://${host}/ -o fetched`;
  const page = await app.openProject('H', '--install', install, '--agent-command', 'cat fetched');
  const guest = await member(page, 'H');
  await cli('card', 'add', 'H', 'Needs a host');
  await cli('card', 'run', 'H-1');
  await guest.goto('/projects/H/cards/H-1');
  await see(guest, 'The job failed after it was refused');
  await see(guest, /Only an owner allows a host\. Ask (?!one\.)/);
  expect(await button(guest, 'Allow').count()).toBe(0);
  const { stdout } = await app.installation.raw(['card', 'show', 'H-1']);
  expect(stdout).toContain(`yardmaster project set H --allow-host ${host}`);

  await page.goto('/needs');
  await page.getByRole('link', { name: 'Decide on the hosts' }).click();
  await see(row(page, host), "each runner's own machine");
  await expectAccessible(page);
  await button(row(page, host), 'Allow').dblclick();
  await row(guest, host).waitFor({ state: 'detached' });
  await eventually(async () =>
    expect((await app.installation.card('H-1')).rounds).toMatchObject([
      { phase: 'failed', refusedHosts: [{ entry: host }] },
      { phase: 'finished', summary: 'from the site' },
    ]),
  );
  const audited = await cli('audit', 'AllowHost');
  expect(audited.filter(({ project }) => project === 'H')).toMatchObject([
    { request: expect.stringContaining(host) },
  ]);
}, 180_000);

test('a trial names its refused host, which an owner can keep refusing', async () => {
  const page = await app.openProject('R', '--check', `curl -fsS --noproxy '' http://${host}/`);
  await page.goto('/projects/R/try');
  await button(page, 'Try').click();
  await button(row(page, host), 'Keep refusing').click();
  await row(page, host).waitFor({ state: 'detached' });
  expect((await environmentOf('R')).deniedHosts).toEqual([host]);
}, 180_000);

test("a check's refused host is on its card, and allowing it costs no round", async () => {
  const check = `curl -fsS --noproxy '' http://${host}/`;
  const page = await app.openProject('C', '--check', check, '--agent-command', 'date > work');
  await cli('card', 'add', 'C', 'Its check needs a host');
  await cli('card', 'run', 'C-1');
  await page.goto('/projects/C/cards/C-1');
  await row(page, host).waitFor();
  await cli('project', 'set', 'C', '--allow-host', host);
  await eventually(async () =>
    expect(await app.installation.card('C-1')).toMatchObject({
      pullRequest: { checksState: 'passed' },
      refusedHosts: [],
      rounds: [{ number: 1 }],
    }),
  );
}, 180_000);
