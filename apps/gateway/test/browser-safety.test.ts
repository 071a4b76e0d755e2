import express from 'express';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { webRoutes } from '../src/ingress/web-routes.js';
import { openGateway } from './gateway.js';

let gateway;
beforeAll(async () => {
  gateway = await openGateway({ YARDMASTER_PUBLIC_URL: 'http://board.example:8080' });
});
afterAll(() => gateway.close());

/** `fetch` lets nobody set Host. The connection goes to the gateway whatever the header says. */
async function getCaller(headers, method = 'POST') {
  const sent = request(`${gateway.url}/yardmaster.gateway.v1.LoginService/GetCaller`, {
    method,
    headers: {
      'content-type': 'application/json',
      authorization: `Bearer ${gateway.admin}`,
      ...headers,
    },
  });
  const [response] = await once(sent.end(method === 'POST' ? '{}' : undefined), 'response');
  return response.resume();
}
const verdict = async (...args) => {
  const { statusCode, headers } = await getCaller(...args);
  return headers['yardmaster-reason'] ?? statusCode;
};

it.each([
  ['board.example:8080', 200],
  ['BOARD.example', 200],
  ['localhost:7400', 200],
  ['[::1]:7400', 200],
  ['other.example', 'HOST'],
  ['127.0.0.1.other.example', 'HOST'],
  ['localhost.other.example', 'HOST'],
  ['not a host', 'HOST'],
])('answers the Host %s with %s', async (host, expected) => {
  expect(await verdict({ host })).toBe(expected);
});

it('serves no page to an unknown Host either', async () => {
  expect(await verdict({ host: 'other.example' }, 'GET')).toBe('HOST');
});

it.each([
  [{ origin: 'http://board.example:8080', 'sec-fetch-site': 'same-origin' }, 200],
  [{ host: 'localhost:7400', origin: 'http://localhost:7400' }, 200],
  [{ host: 'localhost:7400', origin: 'http://localhost:5173' }, 'CROSS_SITE'],
  [{ origin: 'https://other.example' }, 'CROSS_SITE'],
  [{ origin: 'null' }, 'CROSS_SITE'],
  [{ 'sec-fetch-site': 'same-site' }, 'CROSS_SITE'],
  [{ 'sec-fetch-site': 'cross-site' }, 'CROSS_SITE'],
])('answers a call with %j with %s', async (headers, expected) => {
  expect(await verdict(headers)).toBe(expected);
});

it('grants no preflight', async () => {
  const preflight = { origin: 'https://other.example', 'access-control-request-method': 'POST' };
  const { headers } = await getCaller(preflight, 'OPTIONS');
  expect(Object.keys(headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
});

it('allows only its own scripts, and does not push plain HTTP to HTTPS', async () => {
  const { headers } = await getCaller({});
  const policy = headers['content-security-policy'].split(';');
  expect(policy).toEqual(expect.arrayContaining(["script-src 'self'", "frame-ancestors 'none'"]));
  expect(policy).not.toContain('upgrade-insecure-requests');
  expect(headers['strict-transport-security']).toBeUndefined();
});

describe('the web files', () => {
  let server;
  const get = (path) => fetch(`http://127.0.0.1:${server.address().port}${path}`);

  beforeAll(async () => {
    // Packages are often installed below a hidden folder.
    const root = join(gateway.testbed.home, '.npm', 'web');
    await mkdir(join(root, 'assets'), { recursive: true });
    await writeFile(join(root, 'index.html'), 'the app');
    await writeFile(join(root, 'assets', 'app-1a2b.js'), 'its script');
    await writeFile(join(root, 'assets', 'large-3c4d.js'), 'code;'.repeat(1000));
    await writeFile(join(root, '..', 'beside.txt'), 'not for the web');
    server = express().use(webRoutes(root)).listen(0, '127.0.0.1');
    await once(server, 'listening');
  });
  afterAll(() => void server.close());

  it.each(['/', '/sign-in', '/projects/C/cards/C-1'])(
    'has the app at %s, never cached',
    async (path) => {
      const response = await get(path);
      expect([await response.text(), response.headers.get('cache-control')]).toEqual([
        'the app',
        'no-cache',
      ]);
    },
  );

  it('lets an asset be cached for good', async () => {
    const response = await get('/assets/app-1a2b.js');
    expect(await response.text()).toBe('its script');
    expect(response.headers.get('cache-control')).toMatch(/max-age=31536000, immutable/);
  });

  it('compresses an asset', async () => {
    const response = await get('/assets/large-3c4d.js');
    expect(response.headers.get('content-encoding')).toMatch(/gzip|br/);
    expect(await response.text()).toHaveLength(5000);
  });

  it.each(['/assets/old-9f9f.js', '/assets/..%2f..%2fbeside.txt', '/%E0%A4%A'])(
    'has a sentence, and no page or stack trace, for %s',
    async (path) => {
      const response = await get(path);
      expect([response.status, response.headers.get('yardmaster-reason')]).toEqual([
        404,
        'NO_FILE',
      ]);
    },
  );
});
