import { DeviceLoginServiceDefinition } from '#contracts/gateway/v1/device_login';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { KeyServiceDefinition, PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { hashToken } from '#identity';
import { service } from '#testing';
import { passkeySiteOf } from '../src/passkeys/relying-party.service.js';
import { codeOf, openGateway } from './gateway.js';

let gateway;
beforeAll(async () => {
  gateway = await openGateway();
  await gateway.createProject('A');
});
afterAll(() => gateway.close());

const logins = (token?) => gateway.client(LoginServiceDefinition, token);
const people = (token) => gateway.client(PersonServiceDefinition, token);
const newCode = async () => codeOf((await logins(gateway.admin).createLoginLink({})).url);
const expire = (table, column, secret) =>
  gateway.testbed.query(
    `UPDATE gateway.${table} SET expire_time = now() - interval '1 second' WHERE ${column} = $1`,
    [hashToken(secret)],
  );

it('signs the operator in as the same admin every time', async () => {
  const operator = gateway.testbed.client(LoginServiceDefinition, service);
  const { token } = await operator.signInOperator({ name: 'another name' });
  expect(await gateway.whoIs(token)).toEqual(await gateway.whoIs(gateway.admin));
  expect(await gateway.whoIs(token)).toMatchObject({ name: 'operator', admin: true });
});

it('signs nobody in as the operator from outside, not even an admin', async () => {
  await expect(logins().signInOperator({})).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  await expect(logins(gateway.admin).signInOperator({})).rejects.toMatchObject({
    code: 'PERMISSION_DENIED',
  });
});

it('trades a link for a login, in JSON and with no cookie', async () => {
  const { url } = await logins(gateway.admin).createLoginLink({});
  expect(url).toBe(`${gateway.url}/sign-in#${codeOf(url)}`);
  const response = await gateway.post('gateway.v1.LoginService/SignIn', { code: codeOf(url) });
  expect(response.headers.has('set-cookie')).toBe(false);
  expect(await gateway.whoIs((await response.json()).token)).toMatchObject({ name: 'operator' });
});

it('lets one of many who race for a link in', async () => {
  const code = await newCode();
  const tries = await Promise.allSettled(
    Array.from({ length: 12 }, () => logins().signIn({ code })),
  );
  const outcomes = tries.map((each) => each.reason?.reason ?? 'in').sort();
  expect(outcomes).toEqual([...Array(11).fill('BAD_LINK'), 'in']);
});

it('refuses a link and a login that have expired, and says what to do', async () => {
  const code = await newCode();
  await expire('login_link', 'code_hash', code);
  await expect(logins().signIn({ code })).rejects.toThrow(/expired; get another/);

  const { token } = await logins().signIn({ code: await newCode() });
  await expire('login', 'token_hash', token);
  await expect(gateway.whoIs(token)).rejects.toMatchObject({
    code: 'UNAUTHENTICATED',
    message: expect.stringContaining('sign in again'),
  });
});

it('ends only the login that signs out', async () => {
  const { token } = await logins().signIn({ code: await newCode() });
  await logins(token).signOut({});
  await expect(gateway.whoIs(token)).rejects.toMatchObject({ reason: 'LOGIN_ENDED' });
  expect(await gateway.whoIs(gateway.admin)).toMatchObject({ admin: true });
});

it('takes no link for a login', async () => {
  await expect(gateway.whoIs(await newCode())).rejects.toMatchObject({ reason: 'BAD_TOKEN' });
});

it('lets only an admin make a link for someone who has lost their login', async () => {
  const owner = await gateway.join('A', 'owner', 'Lost Owner');
  const { url } = await people(gateway.admin).createRecoveryLink({ person: 'lost owner' });
  const { token } = await logins().signIn({ code: codeOf(url) });
  expect(await gateway.whoIs(token)).toMatchObject({ id: owner.id, roles: { A: 'owner' } });

  await expect(people(token).createRecoveryLink({ person: 'operator' })).rejects.toMatchObject({
    reason: 'ADMIN',
  });
  await expect(people(gateway.admin).createRecoveryLink({ person: 'x' })).rejects.toMatchObject({
    reason: 'NO_PERSON',
  });
});

it('lists people by name, a page at a time', async () => {
  await gateway.join('A', 'viewer', 'a viewer');
  const first = await people(gateway.admin).listPeople({ pageSize: 1 });
  const rest = await people(gateway.admin).listPeople({ pageToken: first.nextPageToken });
  expect(first.people).toMatchObject([{ name: 'a viewer', admin: false }]);
  expect(rest.people.map(({ name }) => name)).not.toContain('a viewer');
  expect(rest.people.at(-1)).toMatchObject({ name: 'operator', admin: true });
});

const refused = (call, reason) => expect(call).rejects.toMatchObject({ reason });

it('signs a terminal in as whoever confirms its code in time, once', async () => {
  const devices = (token?) => gateway.client(DeviceLoginServiceDefinition, token);
  const person = await gateway.join('A', 'viewer');
  const { token, code } = await devices().beginDeviceLogin({ device: 'CLI on a laptop' });
  expect(await devices().getDeviceLogin({ token })).toMatchObject({ confirmed: false });
  await refused(gateway.whoIs(token), 'LOGIN_ENDED');

  await devices(person.token).confirmDeviceLogin({ code: code.toLowerCase().replace('-', ' ') });
  expect(await devices().getDeviceLogin({ token })).toMatchObject({ confirmed: true });
  expect(await gateway.whoIs(token)).toMatchObject({ id: person.id });
  await refused(devices(gateway.admin).confirmDeviceLogin({ code }), 'BAD_CODE');

  const late = await devices().beginDeviceLogin({ device: 'CLI' });
  await expire('device_login', 'token_hash', late.token);
  await refused(devices(person.token).confirmDeviceLogin(late), 'BAD_CODE');
  await refused(devices().getDeviceLogin(late), 'BAD_CODE');
});

it('lists and revokes logins for their own person and for an admin only', async () => {
  const [{ id, token }, other] = [
    await gateway.join('A', 'viewer'),
    await gateway.join('A', 'owner'),
  ];
  const second = await logins().signIn({
    code: codeOf((await logins(token).createLoginLink({})).url),
  });
  const first = await logins(token).listLogins({ pageSize: 1 });
  const rest = await logins(gateway.admin).listLogins({
    person: id,
    pageToken: first.nextPageToken,
  });
  expect(first.logins).toMatchObject([{ current: true, lastUseTime: expect.anything() }]);
  expect(rest.logins).toMatchObject([{ current: false }]);
  // A use within the same minute writes nothing.
  expect((await logins(token).listLogins({ pageSize: 1 })).logins).toEqual(first.logins);

  const login = rest.logins[0].id;
  await refused(logins(other.token).listLogins({ person: id }), 'ADMIN');
  await refused(logins(other.token).revokeLogin({ login }), 'NO_LOGIN');
  await logins(token).revokeLogin({ login });
  await refused(gateway.whoIs(second.token), 'LOGIN_ENDED');
});

it('makes and unmakes admins, but keeps the operator one', async () => {
  const { id: person, token } = await gateway.join('A', 'viewer');
  await people(gateway.admin).setAdmin({ person, admin: true });
  await refused(people(token).setAdmin({ person: 'operator', admin: false }), 'OPERATOR');
  await refused(people(token).deactivatePerson({ person: 'operator' }), 'OPERATOR');
  await people(token).setAdmin({ person, admin: false });
  await refused(people(token).listPeople({}), 'ADMIN');
});

it('ends all that a deactivated person had, and gives back only their roles', async () => {
  const { id: person, token } = await gateway.join('A', 'owner');
  const key = await gateway
    .client(KeyServiceDefinition, token)
    .createKey({ name: 'k', project: 'A' });
  const code = codeOf((await logins(token).createLoginLink({})).url);
  await gateway.testbed.query(`INSERT INTO gateway.telegram_link VALUES (1, $1, 'x')`, [person]);

  await people(gateway.admin).deactivatePerson({ person });
  await refused(people(gateway.admin).createRecoveryLink({ person }), 'DEACTIVATED');
  await people(gateway.admin).reactivatePerson({ person });
  await refused(gateway.whoIs(token), 'LOGIN_ENDED');
  await refused(gateway.whoIs(key.token), 'BAD_KEY');
  await refused(logins().signIn({ code }), 'BAD_LINK');
  expect(await gateway.testbed.query('SELECT FROM gateway.telegram_link')).toEqual([]);

  const { url } = await people(gateway.admin).createRecoveryLink({ person });
  const back = await logins().signIn({ code: codeOf(url) });
  expect((await gateway.whoIs(back.token)).roles).toEqual({ A: 'owner' });
});

it('notes the use of a key, and refuses one that has expired', async () => {
  const keys = gateway.client(KeyServiceDefinition, gateway.admin);
  const { key, token } = await keys.createKey({ name: 'brief', lifetimeSeconds: 3600 });
  expect((key.expireTime - key.createTime) / 1000).toBeCloseTo(3600, 0);
  await gateway.whoIs(token);
  expect((await keys.listKeys({})).keys).toMatchObject([{ lastUseTime: expect.anything() }]);
  await expire('api_key', 'token_hash', token);
  await refused(gateway.whoIs(token), 'KEY_EXPIRED');
  await refused(keys.createKey({ name: 'none', lifetimeSeconds: 0 }), 'LIFETIME');
});

it.each([
  ['http://127.0.0.1:7400', 'http://localhost:7400'],
  ['http://[::1]:7400', 'http://localhost:7400'],
  ['https://board.example.com', 'https://board.example.com'],
  ['http://board.example.com', undefined],
  ['https://192.0.2.1', undefined],
])('has the passkeys of %s at %s', (publicUrl, origin) => {
  expect(passkeySiteOf(new URL(publicUrl))?.origin).toBe(origin);
});
