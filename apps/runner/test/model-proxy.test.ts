import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Result } from '#contracts/dispatcher/v1/job';
import { freeAddress } from '#testing';
import { startCompanyProxy } from '#testing/company-proxy';
import { ModelProxy } from '../src/model/model-proxy.js';
import { ANTHROPIC_CALLS } from '../src/model/route.js';
import { outcome, STOPPED } from '../src/outcomes.js';
import { whenAborted } from '../src/signals.js';

const KEY = 'sk-made-up-for-a-test';
const placeholder = 'a-placeholder';

const servers = [];
async function listen(server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** A model that answers with `handle`, behind a proxy. `at` turns the model's address into the route's. */
async function open(handle, at = (address) => address) {
  const address = await listen(createServer(handle));
  const route = {
    name: 'model',
    url: `http://${at(address)}/v1`,
    calls: ANTHROPIC_CALLS,
    headers: { 'x-api-key': KEY },
    remedy: 'log in',
  };
  const proxy = new ModelProxy({ placeholder, routes: [route], secrets: [KEY] });
  const url = `http://${await listen(proxy.server)}/model`;
  const headers = { authorization: `Bearer ${placeholder}` };
  const call = (path = '/messages', method = 'POST', body?) =>
    fetch(url + path, { method, headers, body, redirect: 'manual' });
  return { proxy, call, address };
}

test('passes a request on with the key, and streams the reply as it comes', async () => {
  let seen, reply;
  const { call, address } = await open(async (request, response) => {
    seen = { url: request.url, ...request.headers, body: await text(request) };
    (reply = response).write('first\n');
  });
  const reader = (await call('/messages?beta=true', 'POST', 'héron')).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe('first\n');
  expect(seen).toMatchObject({
    url: '/v1/messages?beta=true',
    host: address,
    'x-api-key': KEY,
    body: 'héron',
  });
  expect(JSON.stringify(seen)).not.toContain(placeholder);

  // A program that cancels its turn must not go on paying for it.
  await Promise.all([once(reply, 'close'), reader.cancel()]);
});

test.each(['identity', 'gzip'])('masks a key that a reply in %s repeats', async (encoding) => {
  const bytes = (key) => Buffer.concat([Buffer.from([0, 255, 195]), Buffer.from(`é ${key} sk-`)]);
  const { call } = await open((_, response) => {
    response.writeHead(400, { 'x-echo': KEY, 'content-encoding': encoding });
    const body = encoding === 'gzip' ? gzipSync(bytes(KEY)) : bytes(KEY);
    for (const byte of body) response.write(Buffer.from([byte]));
    response.end();
  });
  const reply = await call();
  expect([reply.status, reply.headers.get('x-echo')]).toEqual([400, '[masked]']);
  expect(Buffer.from(await reply.arrayBuffer())).toEqual(bytes('[masked]'));
});

test('neither follows a redirect nor hands it to the job', async () => {
  const paths = [];
  const { call } = await open((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  });
  const reply = await call();
  expect([reply.status, reply.headers.get('location'), paths]).toEqual([
    502,
    null,
    ['/v1/messages'],
  ]);
});

test('says which host it could not reach, and cuts a reply that the model cuts', async () => {
  const nowhere = await freeAddress();
  const away = await (await open(undefined, () => nowhere)).call();
  expect((await away.json()).error.message).toContain(`${nowhere} (ECONNREFUSED)`);

  const { call } = await open((_, response) => response.write('half', () => response.destroy()));
  await expect(call().then((reply) => reply.text())).rejects.toThrow();
});

test("goes through the company's proxy", async () => {
  const company = await startCompanyProxy();
  const usual = process.env;
  process.env = { ...company.env };
  try {
    const named = (address) => address.replace('127.0.0.1', 'model.company.test');
    const { call } = await open((_, response) => response.end('Hello'), named);
    expect(await (await call()).text()).toBe('Hello');
  } finally {
    process.env = usual;
    await company.close();
  }
});

describe("a round's outcome", () => {
  const FAILED = outcome(Result.FAILED, 'It failed.');
  const REFUSED = { result: Result.LIMITED, signInRefused: true };

  test.each([
    ['a refused key', REFUSED, ['POST', 401]],
    ['a refusal that passed', FAILED, ['POST', 401], ['POST', 200]],
    ['a key that has expired', REFUSED, ['POST', 200], ['POST', 401]],
    ['a refused list of models', FAILED, ['GET', 401]],
    ['a model that the key may not use', FAILED, ['POST', 403]],
  ])('after %s', async (_, expected, ...calls) => {
    let status;
    const { proxy, call } = await open((_, response) => response.writeHead(status).end());
    const ended = await proxy.guard(new AbortController().signal, async () => {
      for (const [method, answer] of calls) {
        status = answer;
        await (await call(method === 'GET' ? '/models' : '/messages', method)).text();
      }
      return FAILED;
    });
    expect(ended).toMatchObject(expected);
  });

  test("does not blame a good key for the refused calls of the job's own commands", async () => {
    const { proxy, call } = await open((request, response) =>
      response.writeHead(request.url.endsWith('?odd=1') ? 401 : 200).end(),
    );
    const ended = await proxy.guard(new AbortController().signal, async () => {
      await (await call()).text();
      for (let tries = 0; tries < 3; tries++) await (await call('/messages?odd=1')).text();
      return FAILED;
    });
    expect(ended).toEqual(FAILED);
  });

  test('does not wait for a program that retries a refused key', async () => {
    let status = 401;
    const { proxy, call, address } = await open((_, response) => response.writeHead(status).end());
    const ended = await proxy.guard(new AbortController().signal, async (signal) => {
      for (let tries = 0; tries < 3; tries++) await (await call()).text();
      await whenAborted(signal);
      status = 200;
      await (await call()).text();
      return STOPPED;
    });
    expect(ended).toMatchObject({ ...REFUSED, summary: `${address} refused the sign-in; log in.` });
  });
});
