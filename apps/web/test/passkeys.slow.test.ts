import { callAs } from '#testing/browser';
import { button, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });

/** Passkeys do not work at 127.0.0.1, where the installation is. */
const atLocalhost = (url) => url.replace('127.0.0.1', 'localhost');

/** Gives a page Chromium's virtual authenticator, which confirms whatever it is asked. */
async function withAuthenticator(page) {
  await page.route(`${atLocalhost(app.installation.url)}/**`, (route) => route.continue());
  const session = await page.context().newCDPSession(page);
  await session.send('WebAuthn.enable');
  await session.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      ...{ protocol: 'ctap2', transport: 'internal', hasResidentKey: true },
      ...{ hasUserVerification: true, isUserVerified: true },
    },
  });
  return page;
}

async function signOut(page) {
  await page.getByRole('button', { name: /^Account/ }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
}

test('a newcomer adds a passkey and signs in with it, once for each response, until shut out', async () => {
  const { cli } = app.installation;
  const admin = await app.openProject('A');
  const page = await withAuthenticator(await app.browser.visitor());
  await page.goto(atLocalhost((await cli('member', 'invite', 'A')).url));
  await page.getByLabel('Your name').fill('Guest');
  await button(page, 'Join').click();
  await button(page, 'Add a passkey').click();
  await button(page, 'New card').waitFor();

  await signOut(page);
  await see(page, 'Ask an admin for a recovery link');
  const sent = page.waitForRequest('**/FinishPasskeySignIn');
  await button(page, 'Sign in with a passkey').click();
  await button(page, 'Account: Guest').waitFor();
  const replay = callAs(
    admin,
    'gateway.v1.PasskeyService/FinishPasskeySignIn',
    (await sent).postDataJSON(),
  );
  await expect(replay).rejects.toThrow('too old');

  await cli('person', 'deactivate', 'Guest');
  await see(page, 'Your login has expired, or somebody has ended it.');
  await button(page, 'Sign in with a passkey').click();
  await see(page, 'Guest has been deactivated');
  await cli('person', 'reactivate', 'Guest');
  const [{ id }] = (
    await callAs(admin, 'gateway.v1.PasskeyService/ListPasskeys', { person: 'Guest' })
  ).passkeys;
  await callAs(admin, 'gateway.v1.PasskeyService/RemovePasskey', { passkey: id });
  await button(page, 'Sign in with a passkey').click();
  await see(page, 'This passkey has been removed');
});

test('on 127.0.0.1 the page leads to localhost, and a link signs another browser in', async () => {
  const page = await withAuthenticator(await app.browser.signedIn());
  await page.goto('/logins');
  await page.getByRole('button', { name: /^Continue at localhost/ }).click();
  await button(page, 'Add a passkey').click();
  await see(page, 'Passkey made on');
  await button(page, 'Add a passkey').click();
  await see(page, 'This device has a passkey of yours already');

  await button(page, 'Sign in another browser').click();
  const other = await app.browser.visitor();
  await other.goto(await page.getByLabel('Sign-in link').inputValue());
  await other.getByRole('button', { name: /^Account/ }).waitFor();
  const { stdout, stderr } = await app.installation.raw(['login-link']);
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/^http\S+$/),
    expect.stringContaining('signed in as admin'),
  ]);
});
