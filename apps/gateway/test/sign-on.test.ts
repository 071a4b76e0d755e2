import { DeviceLoginServiceDefinition } from '#contracts/gateway/v1/device_login';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import {
  InvitationServiceDefinition,
  MemberServiceDefinition,
  PersonServiceDefinition,
} from '#contracts/gateway/v1/people';
import { SignOnServiceDefinition } from '#contracts/gateway/v1/sign_on';
import { Settings } from '#service';
import { prepareIdentityProvider } from '#testing/identity-provider';
import { start } from '../src/main.js';
import { groupsIn } from '../src/sso/claims.js';
import { SignOnSettings } from '../src/sso/sign-on.settings.js';
import { ChatLinks } from '../src/telegram/chat.links.js';
import { codeOf, openGateway, replicaAddresses } from './gateway.js';

const ROLES = { ops: 'admin', 'cn=web,ou=x': ['a:member', 'B:viewer'], leads: 'A:owner' };
const WEB = 'cn=web,ou=x';

let gateway, provider, whileDown;
beforeAll(async () => {
  provider = await prepareIdentityProvider();
  gateway = await openGateway({ ...provider.env, YARDMASTER_OIDC_ROLES: JSON.stringify(ROLES) });
  await gateway.createProject('A');
  whileDown = await visitor()
    .beginSignOn({})
    .catch((error) => error);
  await provider.start(gateway.url);
});
afterAll(async () => {
  provider.stop();
  await gateway.close();
});

const visitor = (address?) => gateway.client(SignOnServiceDefinition, undefined, address);
const people = (token = gateway.admin) => gateway.client(PersonServiceDefinition, token);
const logins = (token?) => gateway.client(LoginServiceDefinition, token);
const invitations = (token?) => gateway.client(InvitationServiceDefinition, token);
const refused = (call, reason) => expect(call).rejects.toMatchObject({ reason });

async function atProvider(subject, claims?) {
  if (claims) provider.accounts.set(subject, claims);
  const { url, ticket } = await visitor().beginSignOn({});
  return { ticket, callback: await provider.visit(url, subject) };
}

async function signOn(subject, claims = {}) {
  const login = await visitor().finishSignOn(await atProvider(subject, claims));
  return { ...login, ...(await gateway.whoIs(login.token)) };
}

it('starts while the provider is down, and says so to whoever signs in', () => {
  expect(whileDown).toMatchObject({ code: 'UNAVAILABLE', reason: 'PROVIDER' });
});

it('knows people by subject, whatever they are called', async () => {
  const first = await signOn('one', { name: 'OPERATOR', email: 'same@example.com' });
  const second = await signOn('two', { name: 'Operator', email: 'same@example.com' });
  expect(first).toMatchObject({ name: 'OPERATOR (2)', admin: false, roles: {} });
  expect(second.name).toBe('Operator (3)');
  expect(await signOn('one', { name: 'Renamed' })).toMatchObject({ id: first.id });
  expect((await signOn('odd', { name: `a\u202e\n${'b'.repeat(200)}` })).name).toMatch(/^a b{88}$/);
});

it('takes back what a group gave, and leaves what was given by hand', async () => {
  const members = gateway.client(MemberServiceDefinition, gateway.admin);
  const { id: person, token, roles } = await signOn('mover', { groups: [WEB] });
  expect(roles).toEqual({ A: 'member', B: 'viewer' });
  await refused(members.removeMember({ project: 'A', person }), 'BY_GROUP');
  await members.setMemberRole({ project: 'A', person, role: 'approver' });

  const promoted = await signOn('mover', { groups: ['leads', WEB, 'ops'] });
  expect(promoted).toMatchObject({ admin: true, roles: { A: 'owner' } });
  await refused(people().setAdmin({ person, admin: false }), 'BY_GROUP');
  const { url } = await invitations(token).createInvitation({ project: 'A', role: 'owner' });

  await signOn('mover', { groups: ['constructor'] });
  const after = await gateway.whoIs(token);
  expect([after.admin, after.roles]).toEqual([false, { A: 'approver' }]);
  await refused(invitations(token).acceptInvitation({ code: codeOf(url) }), 'NO_INVITATION');
});

it('finishes on any replica, once, and only with the ticket that began it', async () => {
  const replica = await replicaAddresses();
  await gateway.yard.start(start, { ...replica, YARDMASTER_PUBLIC_URL: gateway.url });
  const [mine, other] = [await atProvider('tab', {}), await atProvider('tab')];
  await refused(visitor().finishSignOn({ ...mine, ticket: '' }), 'BAD_TICKET');
  await refused(visitor().finishSignOn({ ...mine, ticket: other.ticket }), 'SIGN_ON_REFUSED');

  const { token } = await visitor(replica.YARDMASTER_GRPC_LISTEN).finishSignOn(mine);
  expect(await gateway.whoIs(token)).toMatchObject({ name: 'tab' });
  await expect(visitor().finishSignOn(mine)).rejects.toThrow('invalid_grant');
});

it('lets nobody in whom the provider refuses, or whom an admin has deactivated', async () => {
  await expect(visitor().finishSignOn(await atProvider('gone'))).rejects.toThrow('access_denied');
  await people().deactivatePerson({ person: (await signOn('leaver')).id });
  await refused(signOn('leaver'), 'DEACTIVATED');
});

it('gives no way to outlast a login, and leaves the operator a way in', async () => {
  const { token, expireTime } = await signOn('chief', { groups: ['ops'] });
  await refused(logins(token).createLoginLink({}), 'SIGN_ON_ONLY');
  await refused(people(token).createRecoveryLink({ person: 'operator' }), 'SIGN_ON_ONLY');
  await refused(people().createRecoveryLink({ person: 'chief' }), 'SIGN_ON_ONLY');
  const code = codeOf((await invitations(token).createInvitation({ project: 'A' })).url);
  await refused(invitations().acceptInvitation({ code, name: 'Local' }), 'SIGN_ON_ONLY');

  const devices = gateway.client(DeviceLoginServiceDefinition, token);
  const begun = await devices.beginDeviceLogin({ device: 'CLI' });
  expect(await devices.confirmDeviceLogin(begun)).toMatchObject({ expireTime });

  const { url } = await logins(gateway.admin).createLoginLink({});
  const recovered = await logins().signIn({ code: codeOf(url) });
  expect(await gateway.whoIs(recovered.token)).toMatchObject({ name: 'operator' });
});

it('takes a Telegram chat for its person only while they have a login', async () => {
  const { id } = await signOn('chatter');
  await gateway.yard.query(`INSERT INTO gateway.telegram_link VALUES (7, $1, 'chatter')`, [id]);
  const query = (sql, values) =>
    gateway.yard.query(sql.replace(/(FROM|JOIN) (?=[a-z])/g, '$1 gateway.'), values);
  const chats = new ChatLinks({ manager: { query } } as never);
  expect(await chats.personIn(7)).toMatchObject({ id });
  await people().signOutPerson({ person: id });
  expect(await chats.personIn(7)).toBeUndefined();
});

it('keeps logins when the provider goes away', async () => {
  const { token } = await signOn('stayer');
  const halfway = await atProvider('stayer');
  provider.stop();
  await refused(visitor().finishSignOn(halfway), 'PROVIDER');
  expect(await gateway.whoIs(token)).toMatchObject({ name: 'stayer' });
});

it.each([
  [{ groups: 'one' }, 'groups', ['one']],
  [{ realm: { roles: ['one', 2] } }, 'realm.roles', ['one']],
  [{ 'https://example.com/groups': ['one'] }, 'https://example.com/groups', ['one']],
  [{ realm: null }, 'realm.roles', undefined],
])('reads the groups of %j', (claims, claim, groups) => {
  expect(groupsIn(claims, claim)).toEqual(groups);
});

it.each([
  ['ISSUER', 'http://id.example.com', 'expected https'],
  ['ISSUER', '', 'is not set'],
  ['CLIENT_ID', '', 'is not set'],
  ['ROLES', 'ops=admin', 'expected JSON'],
  ['ROLES', '{"ops": ["A:boss"]}', 'expected JSON'],
  ['ROLES', '{"ops": 1}', 'expected JSON'],
])('refuses OIDC_%s=%s by name', (name, value, cause) => {
  const settings = new Settings('gateway', { ...provider.env, [`YARDMASTER_OIDC_${name}`]: value });
  expect(() => new SignOnSettings(settings)).toThrow(new RegExp(`OIDC_${name}.*${cause}`));
});
