import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { hashToken } from '#identity';
import { service } from '#testing';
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
  gateway.yard.query(
    `UPDATE gateway.${table} SET expire_time = now() - interval '1 second' WHERE ${column} = $1`,
    [hashToken(secret)],
  );

it('signs the operator in as the same admin every time', async () => {
  const operator = gateway.yard.client(LoginServiceDefinition, service);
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
  await expect(logins().signIn({ code })).rejects.toThrow(/expired; get another from/);

  const { token } = await logins().signIn({ code: await newCode() });
  await expire('login', 'token_hash', token);
  await expect(gateway.whoIs(token)).rejects.toMatchObject({
    code: 'UNAUTHENTICATED',
    message: expect.stringContaining('yardmaster login-link'),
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
