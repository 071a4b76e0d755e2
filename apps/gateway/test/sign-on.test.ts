import { DeviceLoginServiceDefinition } from '#contracts/gateway/v1/device_login';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { PasskeyServiceDefinition } from '#contracts/gateway/v1/passkey';
import {
  InvitationServiceDefinition,
  KeyServiceDefinition,
  MemberServiceDefinition,
  PersonServiceDefinition,
} from '#contracts/gateway/v1/people';
import { AccountServiceDefinition, SignOnServiceDefinition } from '#contracts/gateway/v1/sign_on';
import { Environment } from '#settings';
import { eventually } from '#testing';
import { prepareIdentityProvider } from '#testing/identity-provider';
import { hashToken, newToken } from '#identity';
import { start } from '../src/main.js';
import { GatewaySettings } from '../src/settings.js';
import { domainIn, groupsIn } from '../src/sso/claims.js';
import { codeOf, openGateway, replicaAddresses } from './gateway.js';

const ROLES = {
  ops: 'admin',
  'cn=web,ou=x': ['a:member', 'B:viewer'],
  leads: 'A:owner',
  staff: [],
};
const WEB = 'cn=web,ou=x';

let gateway, provider, whileDown;
beforeAll(async () => {
  provider = await prepareIdentityProvider();
  gateway = await openGateway({
    ...provider.env,
    YARDMASTER_RETENTION_SWEEP_MS: '300',
    YARDMASTER_OIDC_ROLES: JSON.stringify(ROLES),
  });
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

async function atProvider(subject, claims?, begin = visitor().beginSignOn({})) {
  if (claims) provider.accounts.set(subject, { groups: ['staff'], ...claims });
  const { url, ticket } = await begin;
  return { ticket, callback: await provider.visit(url, subject) };
}

async function signOn(subject, claims = {}, begin?) {
  const login = await visitor().finishSignOn(await atProvider(subject, claims, begin));
  return { ...login, ...(await gateway.whoIs(login.token)) };
}

const keyOf = ({ token }) =>
  gateway
    .client(KeyServiceDefinition, token)
    .createKey({ name: 'ci', project: 'A', role: 'owner' });
const everyone = async () => (await people().listPeople({})).people.map(({ name }) => name);
const invite = async () =>
  codeOf((await invitations(gateway.admin).createInvitation({ project: 'A' })).url);

/** An owner of A who joined by an invitation before single sign-on was turned on. */
async function ownerFromBefore(name) {
  const token = newToken('login');
  await gateway.testbed.query(
    `WITH person AS (INSERT INTO gateway.person (id, name, admin_by_hand) VALUES ($1, $2, false)),
          member AS (INSERT INTO gateway.membership VALUES ('A', $1, 'owner'))
     INSERT INTO gateway.login VALUES ($1, $3, $1, now() + interval '1 day')`,
    [`id of ${name}`, name, hashToken(token)],
  );
  return { id: `id of ${name}`, token };
}

it('starts while the provider is down, and says so to whoever signs in', () => {
  expect(whileDown).toMatchObject({ code: 'UNAVAILABLE', reason: 'PROVIDER' });
});

it('knows people by subject, whatever they are called', async () => {
  const first = await signOn('one', { name: 'TWIN', email: 'same@example.com' });
  const second = await signOn('two', { name: 'Twin', email: 'same@example.com' });
  expect(first).toMatchObject({ name: 'TWIN', admin: false, roles: {} });
  expect(second.name).toBe('Twin (2)');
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
  await gateway.testbed.start(start, { ...replica, YARDMASTER_PUBLIC_URL: gateway.url });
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

it('lets in only those with a listed group, a membership or an invitation', async () => {
  const stranger = { name: 'Stranger', groups: ['other'] };
  await expect(signOn('stranger', stranger)).rejects.toThrow(/Stranger is in no group.*invitation/);
  expect(await everyone()).not.toContain('Stranger');

  const invitationCode = await invite();
  const invited = await signOn('stranger', stranger, visitor().beginSignOn({ invitationCode }));
  expect(invited.roles).toEqual({ A: 'member' });
  expect(await signOn('stranger', stranger)).toMatchObject({ id: invited.id });
  const second = signOn('second', { groups: [] }, visitor().beginSignOn({ invitationCode }));
  await refused(second, 'NO_INVITATION');
});

it('takes the roles of somebody who has left their groups, and of their keys, as it refuses them', async () => {
  const lead = await signOn('lead', { groups: ['leads'] });
  const key = await keyOf(lead);
  await refused(signOn('lead', { groups: [] }), 'NOT_ADMITTED');
  expect((await gateway.whoIs(lead.token)).roles).toEqual({});
  await refused(gateway.whoIs(key.token), 'KEY_STOPPED');
});

it("stops the keys of somebody whom the provider has not confirmed for 30 days, but not the operator's", async () => {
  const [own, operators] = [
    await keyOf(await signOn('away', { groups: ['leads'] })),
    await keyOf({ token: gateway.admin }),
  ];
  const age = (days) =>
    gateway.testbed.query(
      `UPDATE gateway.person SET sign_in_time = now() - $1 * interval '1 day'`,
      [days],
    );
  await age(29);
  expect((await gateway.whoIs(own.token)).roles).toEqual({ A: 'owner' });
  await age(31);
  await expect(gateway.whoIs(own.token)).rejects.toThrow('has not confirmed its maker, away');
  expect((await gateway.whoIs(operators.token)).roles).toEqual({ A: 'owner' });
  await signOn('away', { groups: ['leads'] });
  expect((await gateway.whoIs(own.token)).roles).toEqual({ A: 'owner' });
});

describe('somebody from before single sign-on', () => {
  const account = ({ token }) => gateway.client(AccountServiceDefinition, token);

  it('is not made a second time, and links their account while signed in', async () => {
    const early = await ownerFromBefore('Early');
    await refused(signOn('early', { name: 'EARLY' }), 'NAME_TAKEN');
    expect(await account(early).getAccount({})).toMatchObject({ linked: false, needed: true });

    await refused(signOn('one', {}, account(early).beginAccountLink({})), 'ACCOUNT_TAKEN');
    await signOn('early', { groups: [] }, account(early).beginAccountLink({}));
    expect(await signOn('early')).toMatchObject({ id: early.id, roles: { A: 'owner' } });
    await refused(signOn('third', {}, account(early).beginAccountLink({})), 'LINKED');
  });

  it('links it by a recovery link, which alone signs nobody in', async () => {
    const { id } = await ownerFromBefore('Locked out');
    const code = codeOf((await people().createRecoveryLink({ person: id })).url);
    await refused(logins().signIn({ code }), 'SIGN_ON_ONLY');
    const begin = () => visitor().beginSignOn({ linkCode: code });
    expect(await signOn('locked', {}, begin())).toMatchObject({ id });
    await refused(signOn('fourth', {}, begin()), 'BAD_LINK');
  });

  it('loses their Telegram link with their last login', async () => {
    const [gone, present] = [await ownerFromBefore('Gone'), await ownerFromBefore('Present')];
    const { query } = gateway.testbed;
    await query(`INSERT INTO gateway.telegram_link VALUES (8, $1, ''), (9, $2, '')`, [
      gone.id,
      present.id,
    ]);
    await people().signOutPerson({ person: gone.id });
    await eventually(async () => {
      expect(await query('SELECT chat::int FROM gateway.telegram_link')).toEqual([{ chat: 9 }]);
    });
  });

  it('does not come back after a deactivation, under their name or once merged', async () => {
    const { id } = await ownerFromBefore('Dismissed');
    await people().deactivatePerson({ person: id });
    await refused(signOn('dismissed', { name: 'Dismissed' }), 'NAME_TAKEN');
    const alias = await signOn('dismissed', { name: 'Alias' });
    await people().mergePeople({ person: 'Alias', into: 'Dismissed' });
    await refused(gateway.whoIs(alias.token), 'LOGIN_ENDED');
    await refused(signOn('dismissed'), 'DEACTIVATED');
  });

  it('is merged with their second self, and has what both had', async () => {
    const first = await ownerFromBefore('First');
    const second = await signOn('merged', { name: 'Second', groups: ['leads', WEB] });
    const key = await keyOf(second);
    await people().mergePeople({ person: second.id, into: first.id });

    const whole = { id: first.id, name: 'First', roles: { A: 'owner', B: 'viewer' } };
    expect(await gateway.whoIs(second.token)).toMatchObject(whole);
    expect(await signOn('merged', { groups: [WEB] })).toMatchObject(whole);
    expect((await gateway.whoIs(key.token)).roles).toEqual({ A: 'owner' });
    expect(await everyone()).not.toContain('Second');
  });
});

it('makes nobody a second time after a change of the issuer, even if deactivated', async () => {
  const [stayer, leaver] = [await signOn('Moved'), await signOn('Moved out')];
  await people().deactivatePerson({ person: leaver.id });
  await gateway.testbed.query(
    `UPDATE gateway.person SET issuer = 'https://former.example.com' WHERE id = ANY ($1)`,
    [[stayer.id, leaver.id]],
  );
  await refused(signOn('Moved'), 'NAME_TAKEN');
  await refused(signOn('Moved out'), 'NAME_TAKEN');

  const link = gateway.client(AccountServiceDefinition, stayer.token).beginAccountLink({});
  expect(await signOn('Moved', {}, link)).toMatchObject({ id: stayer.id });
});

it('keeps the account that was used last when both of two people have one, and spares the operator', async () => {
  const [old, fresh] = [
    await signOn('old account'),
    await signOn('new account', { groups: ['ops'] }),
  ];
  await refused(
    people(fresh.token).mergePeople({ person: fresh.id, into: 'operator' }),
    'OPERATOR',
  );
  await refused(people().mergePeople({ person: 'operator', into: fresh.id }), 'OPERATOR');
  await refused(people().mergePeople({ person: old.id, into: 'OLD ACCOUNT' }), 'SAME_PERSON');
  await people().mergePeople({ person: fresh.id, into: old.id });
  await refused(gateway.whoIs(old.token), 'LOGIN_ENDED');
  expect(await signOn('new account')).toMatchObject({ id: old.id });
});

it('works with Google by default, and lets people in by their verified e-mail domain', async () => {
  const google = await prepareIdentityProvider({ likeGoogle: true });
  const replica = await replicaAddresses();
  await gateway.testbed.start(start, {
    ...{ ...replica, ...google.env, YARDMASTER_PUBLIC_URL: gateway.url },
    YARDMASTER_GATEWAY_ADDRESS: replica.YARDMASTER_GATEWAY_LISTEN,
    YARDMASTER_OIDC_DOMAINS: 'Example.com',
    YARDMASTER_OIDC_ROLES: '{"@Example.org": "A:viewer"}',
  });
  await google.start(gateway.url);
  async function rolesOf(email, verified = true) {
    google.accounts.set(email, { email, email_verified: verified });
    const api = visitor(replica.YARDMASTER_GRPC_LISTEN);
    const { url, ticket } = await api.beginSignOn({});
    const { token } = await api.finishSignOn({ ticket, callback: await google.visit(url, email) });
    return (await gateway.whoIs(token)).roles;
  }
  try {
    expect(await rolesOf('a@example.COM')).toEqual({});
    expect(await rolesOf('b@example.org')).toEqual({ A: 'viewer' });
    await refused(rolesOf('c@example.com', false), 'NOT_ADMITTED');
    await refused(rolesOf('d@sub.example.com'), 'NOT_ADMITTED');
  } finally {
    google.stop();
  }
});

it('gives no way to outlast a login, and leaves the operator a way in', async () => {
  const { token, expireTime } = await signOn('chief', { groups: ['ops'] });
  await refused(logins(token).createLoginLink({}), 'SIGN_ON_ONLY');
  await refused(people(token).createRecoveryLink({ person: 'operator' }), 'SIGN_ON_ONLY');
  await refused(people().createRecoveryLink({ person: 'chief' }), 'SIGN_ON_ONLY');
  const code = codeOf((await invitations(token).createInvitation({ project: 'A' })).url);
  await refused(invitations().acceptInvitation({ code, name: 'Local' }), 'SIGN_ON_ONLY');

  await refused(gateway.client(PasskeyServiceDefinition, token).beginAddPasskey({}), 'NO_PASSKEYS');

  const devices = gateway.client(DeviceLoginServiceDefinition, token);
  const begun = await devices.beginDeviceLogin({ device: 'CLI' });
  expect(await devices.confirmDeviceLogin(begun)).toMatchObject({ expireTime });

  const { url } = await logins(gateway.admin).createLoginLink({});
  const recovered = await logins().signIn({ code: codeOf(url) });
  expect(await gateway.whoIs(recovered.token)).toMatchObject({ name: 'operator' });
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

const GOOGLE = { iss: 'https://accounts.google.com', email_verified: true };
it.each([
  [{ email: 'a@example.com', email_verified: 'true' }, 'example.com'],
  [{ email: 'a@example.com', email_verified: 'false' }, undefined],
  [{ email: '"a@example.com"@example.net', email_verified: true }, 'example.net'],
  [{ ...GOOGLE, email: 'a@example.com', hd: 'example.com' }, 'example.com'],
  [{ ...GOOGLE, email: 'a@example.com' }, undefined],
])('reads the domain of %j', (claims, domain) => {
  expect(domainIn(claims)).toBe(domain);
});

const STORES = {
  YARDMASTER_DATABASE_URL: 'postgres://127.0.0.1:1/none',
  YARDMASTER_NATS_URL: 'nats://127.0.0.1:1',
  YARDMASTER_ENCRYPTION_KEY: 'k'.repeat(32),
};

it.each([
  ['DOMAINS', '*.example.com', 'expected domains'],
  ['ISSUER', 'http://id.example.com', 'expected https'],
  ['ISSUER', '', 'is not set'],
  ['CLIENT_ID', '', 'is not set'],
  ['ROLES', 'ops=admin', 'expected JSON'],
  ['ROLES', '{"ops": ["A:boss"]}', 'expected JSON'],
  ['ROLES', '{"ops": 1}', 'expected JSON'],
])('refuses OIDC_%s=%s by name', (name, value, cause) => {
  const env = { ...STORES, ...provider.env, [`YARDMASTER_OIDC_${name}`]: value };
  expect(() => new GatewaySettings('gateway', new Environment(env))).toThrow(
    new RegExp(`OIDC_${name}.*${cause}`),
  );
});
