import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { KeyServiceDefinition } from '#contracts/gateway/v1/people';
import { newToken } from '#identity';
import { clientOf } from '../src/authentication/client-address.js';
import { proxyList } from '../src/setting-formats.js';
import { openGateway } from './gateway.js';

let gateway;
beforeAll(async () => {
  gateway = await openGateway({
    YARDMASTER_SIGN_IN_RATE_LIMIT: '2',
    YARDMASTER_KEY_RATE_LIMIT: '2',
    YARDMASTER_TRUSTED_PROXIES: '127.0.0.1',
  });
});
afterAll(() => gateway.close());

async function thrice(call) {
  const reasons = [];
  while (reasons.length < 3)
    reasons.push(
      await call().then(
        () => 'OK',
        ({ reason }) => reason,
      ),
    );
  return reasons;
}

it('limits failed sign-ins by the address that the proxy saw', async () => {
  const signIn = (from) =>
    gateway.post('gateway.v1.LoginService/SignIn', { code: 'x' }, { 'x-forwarded-for': from });
  for (const claimed of ['192.0.2.1', '192.0.2.2']) {
    expect((await signIn(`${claimed}, 198.51.100.1`)).status).toBe(401);
  }
  const limited = await signIn('198.51.100.1');
  expect([limited.status, (await limited.json()).code]).toEqual([429, 'resource_exhausted']);
  expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await signIn('198.51.100.2')).status).toBe(401);
});

it('limits bad tokens, and lets good ones in from the same address', async () => {
  const reasons = await thrice(() => gateway.whoIs(newToken('key')));
  expect(reasons).toEqual(['BAD_KEY', 'BAD_KEY', 'RATE_LIMIT']);
  const overHttp = { authorization: 'Bearer x' };
  expect((await gateway.post('gateway.v1.LoginService/GetCaller', {}, overHttp)).status).toBe(429);
  expect(await thrice(() => gateway.whoIs(gateway.admin))).toEqual(['OK', 'OK', 'OK']);
  await expect(gateway.client(LoginServiceDefinition).signIn({})).rejects.toThrow('link');
});

it('limits each key by itself', async () => {
  const keys = gateway.client(KeyServiceDefinition, gateway.admin);
  const [busy, quiet] = [await keys.createKey({ name: 'a' }), await keys.createKey({ name: 'b' })];
  expect(await thrice(() => gateway.whoIs(busy.token))).toEqual(['OK', 'OK', 'RATE_LIMIT']);
  await expect(gateway.whoIs(busy.token)).rejects.toMatchObject({
    code: 'RESOURCE_EXHAUSTED',
    retryAfterSeconds: expect.any(Number),
  });
  expect(await gateway.whoIs(quiet.token)).toMatchObject({ name: 'b' });
});

it.each([
  ['192.0.2.1', '198.51.100.1', '192.0.2.1'],
  ['::ffff:10.0.0.1', '192.0.2.9, 198.51.100.1:4711, 10.2.0.1', '198.51.100.1'],
  ['10.0.0.1', 'unknown', '10.0.0.1'],
  ['::1', '[2001:DB8::5]:80', '2001:db8:0:0'],
  ['2001:db8:0:1:a:b:c:d', '', '2001:db8:0:1'],
  [undefined, undefined, ''],
])('takes a call from %s, forwarded for "%s", for one from %s', (address, forwardedFor, client) => {
  expect(clientOf({ address, forwardedFor }, proxyList.parse('10.0.0.0/8, ::1'))).toBe(client);
});
