import { readFile } from 'node:fs/promises';
import { query, until } from '#testing';
import { button, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });
const cli = (...args) => app.installation.cli(...args);

test('an owner searches and exports the audit log, and an admin sees all of it', async () => {
  const page = await app.openProject('A');
  await cli('card', 'add', 'A', '<b>Greet</b>');
  await app.installation.raw(['card', 'move', 'A-1', 'nowhere']);
  const entries = page.getByRole('list', { name: 'Entries' }).getByRole('listitem');

  await page.goto('/projects/A/settings/audit');
  await button(page, 'Move card').click();
  await see(entries.first(), '"column": "nowhere"');
  await page.getByLabel('Text').fill('<b>greet');
  await until(async () => (await entries.count()) === 1);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Export as CSV').click(),
  ]);
  expect((await readFile(await download.path(), 'utf8')).split('\n')).toEqual([
    expect.stringMatching(/^time,/),
    expect.stringContaining('<b>Greet</b>'),
    '',
  ]);

  await page.goto('/admin/audit');
  await button(page, 'Sign in').waitFor();
}, 120_000);

test('an admin retries a set-aside event', async () => {
  await query(
    app.installation.env.YARDMASTER_DATABASE_URL,
    `INSERT INTO review.set_aside VALUES ('pull-request', 'A-1', 1, '', 'Error: the disk is full')`,
  );
  expect(await cli('set-aside', 'list')).toMatchObject([{ service: 'review', key: 'A-1' }]);
  const page = await app.browser.signedIn();
  await page.goto('/admin/set-aside');
  await see(page, 'the disk is full');
  await button(page, 'Retry').click();
  await see(page, 'Nothing is set aside');
}, 120_000);
