import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { query, until } from '#testing';
import { prepareIdentityProvider } from '#testing/identity-provider';
import { button, see, useWebApp } from './web-app.js';

const provider = await prepareIdentityProvider();
const roles = JSON.stringify({ web: 'A:member' });
const app = useWebApp({
  args: ['--no-runner'],
  env: { ...provider.env, YARDMASTER_OIDC_ROLES: roles },
});
beforeAll(() => provider.start(app.installation.url));
afterAll(() => provider.stop());

async function visit(address) {
  const page = await app.browser.visitor();
  await page.route(`${provider.issuer}/**`, (route) => route.continue());
  await page.goto(address);
  return page;
}

async function signOn(page, account) {
  await page.getByRole('button', { name: /^Sign in with/ }).click();
  await page.getByLabel('Account', { exact: true }).fill(account);
  await page.keyboard.press('Enter');
}

test('a person lands where they were going, signs a terminal in, and is shut out by an admin', async () => {
  const admin = await app.openProject('A');
  provider.accounts.set('dev', { name: 'Developer', groups: ['web'] });
  const page = await visit('/projects/A/archive?q=old');
  await signOn(page, 'unknown');
  await see(page, 'refused the sign-in with "access_denied"');
  await signOn(page, 'dev');
  await button(page, 'Account: Developer').waitFor();
  expect(page.url()).toBe(`${app.installation.url}/projects/A/archive?q=old`);

  const home = join(app.installation.folder, 'laptop');
  const laptop = (...args) => app.installation.raw(args, { env: { YARDMASTER_HOME: home } });
  const login = laptop('login', '--url', app.installation.grpc);
  let shown = '';
  login.stderr.on('data', (chunk) => (shown += chunk));
  const [, address, code] = await until(() => /Open (\S+).*(\w{4}-\w{4})/s.exec(shown));
  await page.goto(address);
  await page.getByLabel('Code').fill(code);
  await button(page, 'Sign it in as Developer').click();
  expect((await login).stdout).toContain('as Developer');
  expect((await stat(join(home, 'personal-login.json'))).mode & 0o777).toBe(0o600);
  expect((await laptop('whoami')).stdout).toContain('member in A');
  await page.goto('/logins');
  await see(page, /^CLI on /);

  await admin.goto('/admin');
  await button(admin, 'More for Developer').click();
  await admin.getByRole('menuitem', { name: 'Deactivate' }).click();
  await button(admin, 'Deactivate').click();
  await see(admin, 'Deactivated');
  expect((await laptop('project', 'list')).stderr).toContain('Your login has ended');
  expect((await laptop('logout')).stdout).toBe('You are signed out.');
  await page.reload();
  await page.getByRole('button', { name: /^Sign in with/ }).click();
  await see(page, 'Developer has been deactivated');
});

test('an invitation leads through the provider', async () => {
  await app.openProject('B');
  provider.accounts.set('guest', { name: 'Guest' });
  const page = await visit((await app.installation.cli('member', 'invite', 'B')).url);
  await signOn(page, 'unknown');
  await see(page, 'access_denied');
  await signOn(page, 'guest');
  await button(page, 'New card').waitFor();
});

test('somebody from before links their account, signed in or by a recovery link', async () => {
  const { cli, env } = app.installation;
  const page = await app.browser.signedIn();
  await page.route(`${provider.issuer}/**`, (route) => route.continue());
  provider.accounts.set('chief', { name: 'Chief' });
  await page.goto('/logins');
  await button(page, 'Link my account').click();
  await page.getByLabel('Account', { exact: true }).fill('chief');
  await page.keyboard.press('Enter');
  await see(page, 'You sign in with');
  await button(page, 'Account: admin').waitFor();

  const sql = `INSERT INTO gateway.person (id, name, admin_by_hand) VALUES ('early', 'Early', true)`;
  await query(env.YARDMASTER_DATABASE_URL, sql);
  provider.accounts.set('early', { name: 'Early' });
  const early = await visit('/');
  await signOn(early, 'early');
  await see(early, 'already called Early');
  await early.goto((await cli('login-link', '--person', 'Early')).url);
  await see(early, 'whose recovery link you opened');
  await early.getByRole('button', { name: /^Sign in with/ }).click();
  await button(early, 'Account: Early').waitFor();
});
