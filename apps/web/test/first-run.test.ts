import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createRepository } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp();

describe('signing in', () => {
  test('a link works once, and leaves neither its code in the address nor a cookie', async () => {
    const { url } = await app.installation.cli('login-link');
    const first = await app.browser.visitor();
    await first.goto(url);
    await see(first, 'Welcome to Yardmaster');
    expect(first.url()).not.toContain('#');
    expect(await first.context().cookies()).toEqual([]);

    const second = await app.browser.visitor();
    await second.goto(url);
    await second.getByRole('alert').waitFor();
    await see(second, 'yardmaster login-link');
    expect(second.url()).not.toContain('#');
    await second.goto('/welcome');
    await see(second, 'Sign in to Yardmaster');
  });

  test('signing out ends the login, for a copy of its token too', async () => {
    const page = await app.browser.signedIn();
    const copy = await app.browser.visitor({ storageState: await page.context().storageState() });
    await page.getByRole('button', { name: /^Account/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await see(page, 'Sign in to Yardmaster');
    await copy.goto('/');
    await see(copy, 'Sign in to Yardmaster');
  });
});

test("the sample's card fails a check, is fixed and merges, with no reload", async () => {
  const page = await app.browser.signedIn();
  let loads = 0;
  page.on('load', () => loads++);
  await button(page, 'Try the sample project').click();
  await see(page, 'In this sample the agent is a script');
  await callAs(page, 'demo.v1.DemoService/UpdateDemoSettings', { project: 'DEMO', enabled: false });
  const board = await page.context().newPage();
  await board.goto(page.url());

  await page.getByRole('link', { name: 'Count down to the next train' }).click();
  await openTab(page, 'Transcript');
  const key = /cards\/([^/]+)/.exec(page.url())[1];
  await button(page, `Run ${key}`).click();
  await see(page.getByRole('log'), 'I am a script, not a model');
  await see(page.getByRole('log'), 'A check fails. My recipe has a version');
  await see(page, 'Merged and closed');
  await face(column(board, 'Completed'), key).waitFor();
  await openTab(page, 'Details');
  await see(page.getByRole('region', { name: 'Rounds' }), 'cost unknown');

  await openTab(page, 'Diff');
  await page
    .getByRole('region', { name: 'panels/countdown.js' })
    .getByRole('code')
    .first()
    .waitFor();

  await openTab(page, 'Evidence');
  await page.getByRole('button', { name: /Passed$/ }).waitFor();
  await page.getByRole('button', { name: /Failed$/ }).click();
  await see(page.getByRole('log'), /fail 1/);

  await openTab(page, 'Overview');
  const history = column(page, 'History');
  await see(history, /to Completed/);
  expect(await history.getByText(/to In progress/).count()).toBe(0);
  await button(history, /more steps$/)
    .first()
    .click();
  await see(history, /to In progress/);
  expect(loads).toBe(0);
}, 120_000);

test('the form refuses a bad path beside its field, and suggests commands for a good one', async () => {
  const page = await app.browser.signedIn();
  await page.goto('/welcome');
  const repository = page.getByLabel('Repository', { exact: true });
  const folder = join(app.installation.folder, 'corner-shop');
  await page.getByLabel('Name').fill('The shop');
  await repository.fill(folder);
  await repository.press('Enter');
  await page.locator('input[aria-invalid=true]').and(repository).waitFor();
  await see(page, folder);

  await createRepository(folder, {
    branch: 'trunk',
    files: { 'package.json': '{"scripts":{"test":"node --test"}}', 'package-lock.json': '{}' },
  });
  await page.reload();
  await repository.press('Enter');
  await see(page, 'Cards will merge into trunk');
  expect(await page.getByLabel('Install command').inputValue()).toBe('npm ci');
  expect(await page.getByLabel('Check command').inputValue()).toBe('npm test');

  await callAs(page, 'board.v1.ProjectService/CreateProject', { key: 'TAKEN', repository: folder });
  await page.getByLabel('Key').fill('taken');
  await button(page, 'Create project').click();
  await page.locator('input[aria-invalid=true]').and(page.getByLabel('Key')).waitFor();
  await page.getByLabel('Key').fill('shop');
  await page.getByRole('radio', { name: /^Flow/ }).click();
  await button(page, 'Create project').click();
  await page.getByRole('link', { name: 'Go to the board' }).click();
  await page.getByRole('heading', { name: 'The shop' }).waitFor();
  await column(page, 'Breakdown').waitFor();
  expect(page.url()).toMatch(/\/projects\/SHOP$/);
  expect(
    await callAs(page, 'board.v1.ProjectService/GetProject', { project: 'SHOP' }),
  ).toMatchObject({ environment: { installCommand: 'npm ci' } });
});

test('the first load of a board is under 350 KB of compressed script', async () => {
  const page = await app.openProject('LOAD');
  const scripts = [];
  page.on(
    'response',
    (response) => response.url().endsWith('.js') && scripts.push(response.body()),
  );
  await page.reload();
  await column(page, 'To Do').waitFor();
  const sizes = (await Promise.all(scripts)).map((body) => gzipSync(body).length);
  const size = sizes.reduce((sum, one) => sum + one);
  expect(size).toBeGreaterThan(50_000);
  expect(size).toBeLessThan(350_000);
});
