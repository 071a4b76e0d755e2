import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buttonsOf, eventually, startBotApi, until } from '#testing';
import { callAs } from '#testing/browser';
import { button, see, useWebApp } from './web-app.js';

const bot = await startBotApi();
const app = useWebApp({
  args: ['--disposable'],
  env: { ...bot.env, YARDMASTER_TELEGRAM_RETRY_MS: '100', YARDMASTER_LOG_LEVEL: 'debug' },
});
afterAll(() => bot.close());
const cli = (...args) => app.installation.cli(...args);
const printed = async (...args) => (await app.installation.raw(args)).stdout;

test('a person links Telegram from the account menu, and answers there with their role', async () => {
  const page = await app.openProject('T');
  await page.getByRole('button', { name: /^Account/ }).click();
  await page.getByRole('menuitem', { name: 'Telegram' }).click();
  await button(page, 'Link my account').click();
  const user = bot.user();
  const start = await page.getByText(/^\/start/).innerText();
  await user.say(start);
  await see(page, /Linked to @user/);

  const gateway = (rpc, request) => callAs(page, `gateway.v1.${rpc}`, request);
  const post = (rpc, request, token?) =>
    fetch(`${app.installation.url}/yardmaster.gateway.v1.${rpc}`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        authorization: token ? `Bearer ${token}` : '',
      },
      body: JSON.stringify(request),
    }).then((response) => response.json());
  const { url } = await gateway('InvitationService/CreateInvitation', {
    project: 'T',
    role: 'member',
  });
  const invitation = { code: new URL(url).hash.slice(1), name: 'second' };
  const { login } = await post('InvitationService/AcceptInvitation', invitation);
  const second = bot.user();
  await second.say(
    `/start ${(await post('TelegramService/CreateTelegramCode', {}, login.token)).code}`,
  );

  bot.faults = ['hang up'];
  const { key: card } = await cli('card', 'add', 'T', 'Greet', '--column', 'inbox');
  const ask = (text) =>
    callAs(page, 'board.v1.ConversationService/AskQuestion', { card, text, options: ['Hi', 'Ho'] });
  await ask('Which word?');
  const [mine, theirs] = [await user.told(card), await second.told(card)];
  const late = buttonsOf(mine).Hi;
  await cli('member', 'set-role', 'T', 'second', 'viewer');
  expect(await second.press(buttonsOf(theirs).Ho)).toMatch(/takes the role member/);
  await cli('member', 'set-role', 'T', 'second', 'member');
  expect(await second.say('Hello', theirs)).toBe('Your answer is on T-1.');
  expect(await user.press(late)).toMatch(/^second has answered/);
  await eventually(() => expect(buttonsOf(mine)).toEqual({}));
  expect(await user.say('/comment t-1 Thanks')).toBe(
    'Your comment is on T-1. No agent has the card in Inbox, so a comment starts nothing.',
  );

  // The second question's message is under way when the server stops.
  bot.faults = ['never answer'];
  await ask('How loud?');
  await until(() => bot.faults.length === 0);
  await page.close();
  await app.installation.stop();
  await app.installation.up();
  await Promise.all([user.told(card, 2), second.told(card, 2)]);
  expect(user.about(card).map(({ text }) => /Which word|How loud/.exec(text)?.[0])).toEqual([
    'Which word',
    'How loud',
  ]);

  const logs = join(app.installation.home, 'logs');
  const texts = (await readdir(logs)).map((name) => readFile(join(logs, name), 'utf8'));
  const logged = (await Promise.all(texts)).join('');
  expect(logged).toContain('the Bot API cannot be reached');
  expect(logged).not.toContain(bot.env.YARDMASTER_TELEGRAM_TOKEN);
  await cli('telegram', 'unlink');
  expect(await printed('telegram', 'status')).toMatch(/^Not linked/);
  expect(await printed('telegram', 'link')).toContain('https://t.me/yard_bot?start=');
}, 120_000);
