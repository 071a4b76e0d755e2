import { topics } from '#bus';
import {
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { AuditServiceDefinition } from '#contracts/gateway/v1/audit';
import { MemberServiceDefinition } from '#contracts/gateway/v1/people';
import { TelegramServiceDefinition } from '#contracts/gateway/v1/telegram';
import { checkConfirmed } from '#refusal';
import { buttonsOf, eventually, startBotApi, until } from '#testing';
import { start } from '../src/main.js';
import { openGateway, replicaAddresses } from './gateway.js';

const DISPUTED = 'd'.repeat(40);

let bot, gateway;
const calls = [];
let projects = 0;

beforeAll(async () => {
  bot = await startBotApi();
  gateway = await openGateway({ ...bot.env, YARDMASTER_TELEGRAM_RETRY_MS: '50' });
  const record = (rpc) => (request) => {
    if (request.commit === DISPUTED) checkConfirmed(request.confirmed, ['It was rejected.']);
    calls.push({ rpc, ...request });
    return {};
  };
  const recorded = (...rpcs) => Object.fromEntries(rpcs.map((rpc) => [rpc, record(rpc)]));
  await gateway.testbed.fake(
    [ConversationServiceDefinition, recorded('answerQuestion', 'createComment')],
    [WorkServiceDefinition, recorded('runCard', 'stopCard', 'mergeCard')],
  );
  await gateway.testbed.start(start, await replicaAddresses());
});
afterAll(async () => {
  await gateway.close();
  await bot.close();
});

/** A project of the test's own, with ways to add linked people and to say what its cards need. */
async function openProject() {
  const project = `T${String.fromCharCode(65 + projects++)}`;
  await gateway.createProject(project);
  async function join(role) {
    const person = await gateway.join(project, role);
    const api = gateway.client(TelegramServiceDefinition, person.token);
    return {
      ...person,
      api,
      code: async () => (await until(() => api.createTelegramCode({}))).code,
    };
  }
  return {
    project,
    join,
    async linked(role = 'member') {
      const [person, user] = [await join(role), bot.user()];
      expect(await user.say(`/start ${await person.code()}`)).toContain(`acts as ${person.name}`);
      return { ...person, ...user };
    },
    async need(number, fields = {}) {
      const card = `${project}-${number}`;
      const usual = { title: 'Greet', reason: 'loop', message: 'It loops.', role: 'member' };
      await gateway.testbed.publish(topics.need, { project, card, ...usual, ...fields });
      return card;
    },
  };
}

test('a code links one private chat, once, and not after it has expired or been shown', async () => {
  const { join } = await openProject();
  const [person, other, user] = [await join('member'), await join('member'), bot.user()];
  const shown = await person.code();
  expect(await bot.user('group').say(`/start@yard_bot ${shown}`)).toMatch(/only in private/);
  expect(await user.say(`/start ${shown}`)).toMatch(/used or has expired/);

  const old = await person.code();
  await gateway.testbed.query(
    `UPDATE gateway.telegram_code SET expire_time = now() - interval '1 s'`,
  );
  expect(await user.say(`/start ${old}`)).toMatch(/used or has expired/);
  expect(await user.say('hello')).toMatch(/not linked/);

  const code = await person.code();
  expect(await user.say(`/start ${code}`)).toContain(person.name);
  expect(await bot.user().say(`/start ${code}`)).toMatch(/used or has expired/);
  const second = await other.code();
  expect(await user.say(`/start ${second}`)).toMatch(/somebody else/);
  await user.say('/unlink');
  expect((await person.api.getTelegramLink({})).account).toBeUndefined();
  expect(await user.say(`/start ${second}`)).toContain(other.name);
});

test('those with the role are told once, and the buttons follow the need', async () => {
  const { linked, need } = await openProject();
  const [member, approver] = [await linked(), await linked('approver')];
  const stranger = await (await openProject()).linked('owner');
  const ready = { reason: 'merge', role: 'approver', actions: ['merge', 'accept'] };
  const card = await need(1, { ...ready, commit: 'a'.repeat(40) });
  const message = await approver.told(card);
  const { 'Merge aaaaaaa': merge, ...others } = buttonsOf(message);
  expect(others).toEqual({});
  expect(await member.press(merge)).toMatch(/no longer works/);
  await approver.press(merge);
  expect(calls.splice(0)).toEqual([
    { rpc: 'mergeCard', card, commit: 'a'.repeat(40), confirmed: false },
  ]);

  await need(1, { ...ready, commit: 'a'.repeat(40), title: 'Renamed' });
  await until(() => message.text.includes('Renamed'));
  expect(approver.about(card)).toHaveLength(1);

  await need(1, { ...ready, commit: 'b'.repeat(40) });
  expect(buttonsOf(await approver.told(card, 2))).toHaveProperty(['Merge bbbbbbb']);
  expect(buttonsOf(message)).toEqual({});
  expect(await approver.press(merge)).toMatch(/dealt with already/);
  expect([...calls, ...member.about(card), ...stranger.about(card)]).toEqual([]);
});

test('a merge that the board wants confirmed takes a second button, under what is open', async () => {
  const { linked, need } = await openProject();
  const approver = await linked('approver');
  const card = await need(1, {
    reason: 'approval',
    role: 'approver',
    actions: ['merge'],
    commit: DISPUTED,
  });
  expect(await approver.press(buttonsOf(await approver.told(card))['Merge ddddddd'])).toMatch(
    /Nothing has merged/,
  );
  const question = await approver.told(card, 2);
  expect([question.text, calls]).toEqual([expect.stringContaining('It was rejected.'), []]);
  await approver.press(buttonsOf(question)['Merge anyway']);
  expect(calls.splice(0)).toMatchObject([{ rpc: 'mergeCard', card, confirmed: true }]);
});

test('only a button decides an approval, and none allows what cannot be read whole', async () => {
  const { linked, need } = await openProject();
  const user = await linked();
  const question = { id: 'q', kind: 'approval', text: '<b>rm</b> *_[x' };
  const card = await need(1, { question, actions: ['stop'] });
  const message = await user.told(card);
  expect(message.text).toContain(question.text);
  expect(message.parse_mode).toBeUndefined();
  expect(await user.say('not that', message)).toMatch(/still waits/);
  for (const button of Object.values(buttonsOf(message))) await user.press(button);
  expect(calls.splice(0)).toMatchObject([
    { rpc: 'createComment', card, text: 'not that' },
    { rpc: 'answerQuestion', question: 'q', allow: true },
    { rpc: 'answerQuestion', question: 'q', allow: false },
    { rpc: 'stopCard', card },
  ]);

  const long = { title: '🚂'.repeat(500), question: { ...question, text: 'x'.repeat(4096) } };
  const cut = await user.told(await need(2, long));
  expect(Object.keys(buttonsOf(cut))).toEqual(['Deny']);
  expect(cut.text).not.toMatch(/\p{Surrogate}/u);
});

test('notices outlast failures, but not their need or the role of their person', async () => {
  const { project, linked, need } = await openProject();
  const [user, leaver] = [await linked(), await linked()];
  bot.faults = Array(10_000).fill('hang up');
  const [kept, passed] = [await need(1), await need(2)];
  const noted = (where) =>
    gateway.testbed.query(`SELECT 1 FROM gateway.telegram_notice WHERE card = $1 ${where}`, [
      passed,
    ]);
  await until(async () => (await noted('')).length);
  await need(2, { reason: '' });
  await until(async () => (await noted('AND gone_time IS NOT NULL')).length);
  const members = gateway.client(MemberServiceDefinition, gateway.admin);
  await members.removeMember({ project, person: leaver.id });
  bot.faults = ['too many'];

  await user.told(await need(3));
  expect(user.about(kept)).toHaveLength(1);
  expect([...user.about(passed), ...leaver.about(kept)]).toEqual([]);
});

test('whoever blocks the bot is unlinked, and holds up nobody', async () => {
  const { linked, need } = await openProject();
  const [blocker, user] = [await linked(), await linked()];
  blocker.block();
  await user.told(await need(1));
  await eventually(async () =>
    expect((await blocker.api.getTelegramLink({})).account).toBeUndefined(),
  );
});

test('of two replicas only one has polled', () => expect(bot.conflicts).toBe(0));

test('what is done in a chat is in the audit log, under the name of its person', async () => {
  const { project, linked } = await openProject();
  const person = await linked();
  await person.say(`/comment ${project}-1 Looks right`);
  await person.say('/unlink');

  const audit = gateway.client(AuditServiceDefinition, gateway.admin);
  await eventually(async () => {
    const { entries } = await audit.listAuditEntries({ filter: { actor: person.name } });
    expect(entries.filter(({ via }) => via === 'telegram')).toMatchObject([
      { action: 'TelegramService/DeleteTelegramLink', outcome: 'done' },
      { action: 'ConversationService/CreateComment', card: `${project}-1`, outcome: 'done' },
      { action: 'TelegramService/LinkChat', outcome: 'done' },
    ]);
  });
});
