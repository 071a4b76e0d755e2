import { PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { TelegramServiceDefinition } from '#contracts/gateway/v1/telegram';
import { hashToken, newToken } from '#identity';
import { freeAddress, startBotApi, until } from '#testing';
import { openGateway } from './gateway.js';

let bot, gateway;
beforeAll(async () => {
  bot = await startBotApi();
  // The retention sweep keeps its period of an hour, so it deletes no link during these tests.
  gateway = await openGateway({
    ...bot.env,
    YARDMASTER_OIDC_ISSUER: `http://${await freeAddress()}`,
    YARDMASTER_OIDC_CLIENT_ID: 'yardmaster',
  });
});
afterAll(async () => {
  await gateway.close();
  await bot.close();
});

const HELP = /^Reply with text/;

async function linkChat(token) {
  const telegram = gateway.client(TelegramServiceDefinition, token);
  const { code } = await until(() => telegram.createTelegramCode({}));
  const user = bot.user();
  await user.say(`/start ${code}`);
  return user;
}

const signOut = (person) =>
  gateway.client(PersonServiceDefinition, gateway.admin).signOutPerson({ person });

it.each([
  ['with an account at the provider', 'subject'],
  ['from before single sign-on', null],
])('takes a chat for a person %s only while they have a login', async (name, subject) => {
  const token = newToken('login');
  await gateway.testbed.query(
    `WITH person AS (
       INSERT INTO gateway.person (id, name, admin_by_hand, subject) VALUES ($1, $1, false, $2))
     INSERT INTO gateway.login VALUES ($1, $3, $1, now() + interval '1 day')`,
    [name, subject, hashToken(token)],
  );
  const user = await linkChat(token);
  expect(await user.say('hello')).toMatch(HELP);
  await signOut(name);
  expect(await user.say('/comment A-1 Still here')).toMatch(/your sign-on has ended/);
});

it("keeps the operator's chat, since the provider does not know them", async () => {
  const user = await linkChat(gateway.admin);
  await signOut('operator');
  expect(await user.say('hello')).toMatch(HELP);
});
