import { join } from 'node:path';
import { createRepository, eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, openDialog, see, setHidden, useWebApp } from './web-app.js';

const app = useWebApp();
const cli = (...args) => app.installation.cli(...args);
const AUTHOR = 'Build bot <bot@example.test>';

test('a new project gets its base and author, and its commands are tried until they pass', async () => {
  const page = await app.browser.signedIn();
  const git = await createRepository(join(app.installation.folder, 'shop'));
  await git.run(['branch', 'develop']);
  await page.getByLabel('Repository', { exact: true }).fill(git.folder);
  await page.getByRole('combobox', { name: 'Base branch' }).click();
  await page.getByRole('option', { name: 'develop' }).click();
  await page.getByLabel('Commit author').fill(AUTHOR);
  await page.getByLabel('Check command').fill('echo $((6*7)); false');
  await button(page, 'Create project').dblclick();

  const trial = page.getByRole('region', { name: 'Trial' });
  await see(trial, 'already red on develop');
  await see(trial.getByRole('log'), /^42/m);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await page.getByLabel('Check command').fill('true');
  await button(page, 'Save and try').dblclick();
  for (const tab of [page, other]) await see(tab.getByRole('region', { name: 'Trial' }), 'Passed');
  await page.getByRole('link', { name: 'Go to the board' }).click();
  await column(page, 'To Do').waitFor();
  expect(await cli('project', 'show', 'SHOP')).toMatchObject({
    checkCommand: 'true',
    forge: { baseBranch: 'develop', commitAuthor: AUTHOR },
  });
});

test('Settings shows what a template gives, and turns signing on', async () => {
  const page = await app.browser.signedIn();
  await page.goto('/projects/SHOP/settings');
  await page.getByLabel('Branch name').fill('{slug}');
  await see(page, 'needs {key} or {id}');
  await page.getByLabel('Branch name').fill('{commit_type}/{tracker}-{id}');
  await see(page, 'fix/HELP-123-shop42');
  await button(page, 'Save and try the commands').click();
  await see(page.getByRole('region', { name: 'Trial' }), 'Passed');

  await page.goto('/projects/SHOP/settings/repository');
  await page.getByRole('switch', { name: /^Sign commits/ }).check();
  await button(page, 'Try and save').click();
  await see(page, 'ssh-ed25519');
  expect((await cli('project', 'show', 'SHOP')).branchTemplate).toBe(
    '{commit_type}/{tracker}-{id}',
  );
});

test('a card is given a base branch in its form and on its page', async () => {
  const page = await app.browser.signedIn();
  await page.goto('/projects/SHOP');
  await openDialog(button(page, 'New card'));
  await page.getByLabel('Title').fill('Backport');
  await page.getByLabel('Base branch').fill('absent');
  await button(page, 'Create').click();
  await see(page.getByRole('alert'), 'absent');
  await page.getByLabel('Base branch').fill('main');
  await button(page, 'Create').click();
  await see(face(page, 'SHOP-1'), 'Into main');

  await page.goto('/projects/SHOP/cards/SHOP-1/details');
  await page.getByLabel('Base branch').fill('');
  await page.getByLabel('Base branch').press('Enter');
  await eventually(async () =>
    expect(await cli('card', 'show', 'SHOP-1')).not.toHaveProperty('baseBranch'),
  );
});

test('an owner removes a project by typing its key, and every open tab says so', async () => {
  const page = await app.browser.signedIn();
  const invitation = { project: 'SHOP', role: 'member' };
  const { url } = await callAs(page, 'gateway.v1.InvitationService/CreateInvitation', invitation);
  const member = await app.browser.visitor();
  await member.goto(url);
  await member.getByLabel('Your name').fill('Guest');
  await button(member, 'Join').click();
  await face(member, 'SHOP-1').waitFor();
  const hidden = await member.context().newPage();
  await hidden.goto('/projects/SHOP/settings');
  await see(hidden, 'Only an owner changes');
  expect(await button(hidden, 'Remove project').count()).toBe(0);
  await setHidden(hidden, true);

  await page.goto('/projects/SHOP/settings');
  await openDialog(button(page, 'Remove project'));
  expect(await button(page, 'Remove for good').isDisabled()).toBe(true);
  await page.getByLabel('Type SHOP to confirm').fill('shop');
  await button(page, 'Remove for good').dblclick();
  for (const tab of [page, member]) await see(tab, 'shop has been removed');
  await setHidden(hidden, false);
  await see(hidden, 'shop is no longer here');
  await page.getByRole('link', { name: 'Go to your projects' }).click();
  await see(page, 'Welcome to Yardmaster');
});
