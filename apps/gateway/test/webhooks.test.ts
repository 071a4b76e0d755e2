import { Module } from '@nestjs/common';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { Event, EventServiceDefinition } from '#contracts/board/v1/event';
import { PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { WebhookServiceDefinition } from '#contracts/gateway/v1/webhook';
import { Mailbox } from '#loop';
import { Allow, Serves, startService } from '#service';
import { admin, eventually, freeAddress, openTestbed, person, until } from '#testing';
import { start } from '../src/main.js';
import { replicaAddresses } from './gateway.js';

const log = [];
const listeners = new Set();

/** The fake board's events. An event's cursor is its number. */
@Serves(EventServiceDefinition)
class Events {
  @Allow({ service: true })
  listEvents() {
    return { events: [], nextPageToken: '', cursor: `${log.length}` };
  }

  @Allow({ service: true })
  async *watchEvents({ project, after }, _, signal) {
    const news = new Mailbox(signal);
    log.slice(Number(after)).forEach(news.put);
    listeners.add(news.put);
    for await (const events of news) {
      for (const event of events)
        if (event.project === project) yield { event, cursor: event.cursor };
    }
  }

  @Allow({ service: true })
  listEventTypes() {}
}

@Module({ controllers: [Events] })
class BoardModule {}

function happen(project, ...texts) {
  for (const text of texts) {
    const type = text === 'move' ? 'card.moved' : 'card.commented';
    const event = Event.create({ project, type, text, cursor: `${log.length + 1}` });
    log.push(event);
    for (const put of listeners) put(event);
  }
}

const receivers = new Map();
const server = createServer((request, response) => {
  const receiver = receivers.get(request.url);
  void text(request).then((body) => {
    receiver.posts.push({ body, headers: request.headers });
    receiver.answer(response);
  });
});
const status = (code, headers?) => (response) => response.writeHead(code, headers).end('Said.');

let testbed, replica, api;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  testbed = await openTestbed({
    YARDMASTER_HTTP_LISTEN: await freeAddress(),
    YARDMASTER_GRPC_LISTEN: await freeAddress(),
    YARDMASTER_WEBHOOK_RETRY_MS: '600000',
    YARDMASTER_WEBHOOK_SWEEP_MS: '100',
    YARDMASTER_WEBHOOK_TIMEOUT_MS: '1000',
  });
  const board = { name: 'board', modules: [BoardModule] };
  await testbed.start((env) => startService({ ...board, entities: [], migrations: [] }, env));
  replica = await testbed.start(start);
  await testbed.query(
    `INSERT INTO gateway.person VALUES ('admin', 'admin', true), ('other', 'Other', true)`,
  );
  api = testbed.client(WebhookServiceDefinition, admin);
});
afterAll(async () => {
  await testbed.close();
  server.closeAllConnections();
  server.close();
});

async function add(project, { answer = status(204), ...fields } = {}) {
  const path = `/${receivers.size}`;
  const url = `http://127.0.0.1:${server.address().port}${path}`;
  const receiver = { answer, posts: [], url };
  receivers.set(path, receiver);
  const { webhook, secret } = await api.createWebhook({ project, url, ...fields });
  const verified = (by = secret) =>
    receiver.posts.map(({ body, headers }) => new Webhook(by).verify(body, headers));
  return Object.assign(receiver, {
    secret,
    verified,
    named: { project, webhook: webhook.id },
    gets: (texts) =>
      eventually(() => expect(verified().map(({ data }) => data.text)).toEqual(texts)),
    failure: (count = 1) =>
      until(async () =>
        (await api.listWebhooks({ project })).webhooks.find(
          ({ id, failures }) => id === webhook.id && failures >= count,
        ),
      ),
  });
}

it('posts new events of the chosen types in order, signed with a secret that can be renewed', async () => {
  happen('A', 'before');
  const hook = await add('A', { types: ['card.commented'] });
  happen('B', 'elsewhere');
  happen('A', 'één', 'move', 'two');
  await hook.gets(['één', 'two']);
  expect(JSON.stringify(await api.listWebhooks({ project: 'A' }))).not.toContain('whsec_');
  const [{ secret: stored }] = await testbed.query('SELECT secret FROM gateway.webhook');
  expect(stored.includes(hook.secret.slice('whsec_'.length))).toBe(false);

  const renew = () => api.renewSigningSecret({ ...hook.named, requestId: 'once' });
  const [{ secret }, repeat] = await Promise.all([renew(), renew()]);
  expect(repeat.secret).toBe(secret);
  expect(() => hook.verified(secret)).toThrow('signature');
  hook.posts.length = 0;
  expect(await api.testWebhook(hook.named)).toMatchObject({ status: 204, problem: '' });
  expect(hook.verified(secret).at(-1)).toMatchObject({ type: 'webhook.test' });
  expect(hook.verified()).toEqual(hook.verified(secret));

  await testbed.query(`UPDATE gateway.webhook SET renew_time = now() - interval '25 hours'`);
  await api.testWebhook(hook.named);
  expect(() => hook.verified()).toThrow('signature');
});

it('skips only the event that the caller saw, and saves no edit over another', async () => {
  const hook = await add('S', { answer: status(500) });
  happen('S', 'one', 'two');
  const { failingEvent: event, version } = await hook.failure();
  const skip = () => api.retryWebhook({ ...hook.named, skip: true, event });
  await skip();
  await hook.gets(['one', 'two']);
  await hook.failure();
  await expect(skip()).rejects.toMatchObject({ reason: 'STALE_VERSION' });
  expect((await hook.failure()).failingEvent).toBe(`${Number(event) + 1}`);

  const edit = () => api.updateWebhook({ ...hook.named, updateMask: ['types'], version });
  await edit();
  await expect(edit()).rejects.toMatchObject({ reason: 'STALE_VERSION' });
});

it('posts nothing while its maker cannot read the project, and loses nothing', async () => {
  const hook = await add('P');
  const rename = (by) => by.updateWebhook({ ...hook.named, url: hook.url, updateMask: ['url'] });
  await rename(testbed.client(WebhookServiceDefinition, { ...admin, id: 'other', name: 'Other' }));
  const witness = await add('P');
  happen('P', 'before');
  await hook.gets(['before']);

  await testbed.client(PersonServiceDefinition, admin).setAdmin({ person: 'other', admin: false });
  happen('P', 'during', 'later');
  await witness.gets(['before', 'during', 'later']);
  const [{ paused }] = (await api.listWebhooks({ project: 'P' })).webhooks;
  expect(paused).toContain('Other, is no longer a member of P');
  expect(hook.posts).toHaveLength(1);

  expect(await rename(api)).toMatchObject({ creator: 'admin', paused: '' });
  await hook.gets(['before', 'during', 'later']);
});

it('holds back only the webhook that fails, until a retry or a skip', async () => {
  const [failing, healthy] = [await add('C', { answer: status(500) }), await add('C')];
  happen('C', 'one', 'two', 'three');
  await healthy.gets(['one', 'two', 'three']);
  const first = await failing.failure();
  expect(first.problem).toBe('The answer was 500.');
  await api.retryWebhook(failing.named);
  expect((await failing.failure(2)).retryTime - first.retryTime).toBeGreaterThanOrEqual(600_000);
  const [once, again] = failing.posts.map(({ headers }) => headers['webhook-id']);
  expect(again).toBe(once);

  failing.answer = status(200);
  await api.retryWebhook({ ...failing.named, skip: true });
  await failing.gets(['one', 'one', 'two', 'three']);
  await eventually(async () => {
    const { deliveries } = await api.listWebhookDeliveries(failing.named);
    expect(deliveries.map((each) => each.status)).toEqual([200, 200, 500, 500]);
  });
  await expect(api.retryWebhook(failing.named)).rejects.toMatchObject({ reason: 'NOT_FAILING' });
});

it('says that its secret cannot be decrypted, and goes on once that is renewed', async () => {
  const hook = await add('H');
  await testbed.query(`UPDATE gateway.webhook SET secret = 'of another key' WHERE project = 'H'`);
  expect(await api.testWebhook(hook.named)).toMatchObject({
    problem: expect.stringContaining('renew the secret'),
  });
  expect(hook.posts).toEqual([]);

  const { secret } = await api.renewSigningSecret(hook.named);
  await api.testWebhook(hook.named);
  expect(hook.verified(secret)).toMatchObject([{ type: 'webhook.test' }]);
});

it('follows no redirect, waits for no silent receiver, and reads little of an endless answer', async () => {
  const target = await add('D');
  const tried = async (answer) => api.testWebhook((await add('D', { answer })).named);
  const outcomes = await Promise.all([
    tried(status(307, { location: target.url })),
    tried(() => undefined),
    tried((response) => response.write('x'.repeat(100_000))),
    tried((response) => response.destroy()),
  ]);
  expect(outcomes).toMatchObject([
    { status: 307, problem: expect.stringContaining('redirects are not followed') },
    { status: 0, problem: expect.stringContaining('no answer within') },
    { status: 200, problem: '', response: 'x'.repeat(1024) },
    { status: 0, problem: expect.stringContaining('cannot be reached') },
  ]);
  expect(target.posts).toEqual([]);
});

it('lets only an admin name an address, and only owners of its project near a webhook', async () => {
  const { named, url } = await add('E');
  const as = (role, project = 'E') =>
    testbed.client(WebhookServiceDefinition, person(role, project));
  const refusals = [
    [() => as('owner').createWebhook({ project: 'E', url }), 'ADMIN'],
    [() => as('owner').updateWebhook({ ...named, url, updateMask: ['url'] }), 'ADMIN'],
    [() => as('approver').listWebhooks(named), 'ROLE'],
    [() => as('owner', 'F').testWebhook({ ...named, project: 'F' }), 'NO_WEBHOOK'],
    [() => api.createWebhook({ project: 'E', url: 'receiver' }), 'WEBHOOK'],
    [() => api.createWebhook({ project: 'E', url: url.replace('//', '//me:word@') }), 'WEBHOOK'],
  ];
  for (const [call, reason] of refusals) await expect(call()).rejects.toMatchObject({ reason });
  const types = ['card.moved'];
  const edited = await as('owner').updateWebhook({ ...named, types, updateMask: ['types'] });
  expect(edited).toMatchObject({ url, types });
  await as('owner').deleteWebhook(named);
  expect(await api.listWebhooks(named)).toEqual({ webhooks: [] });
});

it('posts from one replica at a time, and the next goes on from the stored cursor', async () => {
  const hook = await add('G');
  const quick = { YARDMASTER_WEBHOOK_RETRY_MS: '10' };
  await testbed.start(start, { ...(await replicaAddresses()), ...quick });
  happen('G', 'one', 'two');
  await hook.gets(['one', 'two']);
  await until(async () => {
    const [{ cursor }] = await testbed.query(
      `SELECT cursor FROM gateway.webhook WHERE project = 'G'`,
    );
    return cursor === `${log.length}`;
  });
  await replica.stop();
  hook.answer = (response) => status(hook.posts.length < 5 ? 503 : 200)(response);
  happen('G', 'three', 'four');
  await hook.gets(['one', 'two', 'three', 'three', 'three', 'four']);
});
