import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { AuditServiceDefinition } from '#contracts/gateway/v1/audit';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import {
  InvitationServiceDefinition,
  KeyServiceDefinition,
  MemberServiceDefinition,
  PersonServiceDefinition,
} from '#contracts/gateway/v1/people';
import { hashToken } from '#identity';
import { start } from '../src/main.js';
import { codeOf, openGateway, replicaAddresses } from './gateway.js';
import { fakeService } from './fake-service.js';

let gateway, board, owner;
beforeAll(async () => {
  // So long that only an announcement can end a stream in time.
  gateway = await openGateway({ YARDMASTER_STREAM_RECHECK_MS: '600000' });
  board = await fakeService(gateway.testbed, 'board');
  board.play(ProjectServiceDefinition.methods.watchProject, async function* (_requests, call) {
    for (;;) {
      const nudged = new Promise((resolve) => call.once('nudge', resolve));
      yield {};
      await nudged;
    }
  });
  await gateway.createProject('A');
  await gateway.createProject('B');
  owner = await gateway.join('A', 'owner');
});
afterAll(async () => {
  await gateway.close();
  board.stop();
});

const keys = (token = gateway.admin) => gateway.client(KeyServiceDefinition, token);
const members = (token = gateway.admin) => gateway.client(MemberServiceDefinition, token);
const refused = (call, reason) => expect(call).rejects.toMatchObject({ reason });

describe('a key', () => {
  async function arrivesAs({ token }) {
    await gateway.client(CardServiceDefinition, token).getCard({});
    return board.callsOf('GetCard').at(-1).caller;
  }

  it('is by default a member that starts no work', async () => {
    const made = await keys(owner.token).createKey({ name: 'ci', project: 'a' });
    expect(await arrivesAs(made)).toEqual({
      kind: 'key',
      id: made.key.id,
      name: 'ci',
      roles: { A: 'member' },
      startsWork: false,
      maker: owner.id,
    });
  });

  it('has its role in every project only if an admin made it so', async () => {
    const wanted = { name: 'everywhere', role: 'viewer', startsWork: true };
    await refused(keys(owner.token).createKey(wanted), 'ADMIN');
    expect(await arrivesAs(await keys().createKey(wanted))).toMatchObject({
      roles: { '*': 'viewer' },
      startsWork: true,
    });
  });

  it('is made, listed and revoked only by who owns its project', async () => {
    const { key } = await keys().createKey({ name: 'of B', project: 'B' });
    const approver = await gateway.join('B', 'approver');
    await refused(keys(approver.token).createKey({ name: 'x', project: 'B' }), 'ROLE');
    await refused(keys(approver.token).listKeys({ project: 'B' }), 'ROLE');
    await refused(keys(owner.token).createKey({ name: 'x', project: 'B' }), 'NO_PROJECT');
    for (const { token } of [approver, owner]) {
      await refused(keys(token).revokeKey({ key: key.id }), 'NO_KEY');
      expect((await keys(token).listKeys({})).keys).not.toContainEqual(key);
    }
    expect((await keys().listKeys({})).keys).toContainEqual(key);
  });

  it('is listed by name a page at a time, beside another of the same name', async () => {
    await gateway.createProject('PAGED');
    for (const name of ['b', 'C', 'b', 'a']) await keys().createKey({ name, project: 'PAGED' });
    const first = await keys().listKeys({ project: 'PAGED', pageSize: 2 });
    const rest = await keys().listKeys({ project: 'PAGED', pageToken: first.nextPageToken });
    expect([...first.keys, ...rest.keys].map(({ name }) => name)).toEqual(['a', 'b', 'b', 'C']);
  });

  it('grants nothing to anyone, even as an owner of everything', async () => {
    const { token, key } = await keys().createKey({ name: 'mighty', role: 'owner' });
    const as = (definition) => gateway.client(definition, token);
    const member = { project: 'A', person: owner.id };
    expect(await gateway.whoIs(token)).toMatchObject({ kind: 'key', admin: false });
    await refused(as(LoginServiceDefinition).createLoginLink({}), 'CALLER');
    await refused(as(PersonServiceDefinition).createRecoveryLink({ person: 'operator' }), 'CALLER');
    await refused(as(InvitationServiceDefinition).createInvitation({ project: 'A' }), 'CALLER');
    await refused(keys(token).createKey({ name: 'x', project: 'A' }), 'CALLER');
    await refused(keys(token).revokeKey({ key: key.id }), 'CALLER');
    await refused(members(token).setMemberRole({ ...member, role: 'viewer' }), 'CALLER');
    await refused(members(token).removeMember(member), 'CALLER');
  });
});

describe("a key's maker", () => {
  const people = () => gateway.client(PersonServiceDefinition, gateway.admin);
  const rolesOf = async ({ token }) => (await gateway.whoIs(token)).roles;
  const listed = async (creator) => (await keys().listKeys({ creator })).keys;

  it('limits it to their own role, and stops it by leaving', async () => {
    const { token, id: person, name } = await gateway.join('A', 'owner');
    const made = await keys(token).createKey({ name: 'deploy', project: 'A', role: 'owner' });
    await members().setMemberRole({ project: 'A', person, role: 'member' });
    expect(await rolesOf(made)).toEqual({ A: 'member' });
    const audit = gateway.client(AuditServiceDefinition, made.token);
    await refused(audit.listAuditEntries({ project: 'A' }), 'ROLE');
    expect(await listed(name)).toMatchObject([
      { stopped: false, limitation: expect.stringContaining('only the role member in A') },
    ]);

    await members().removeMember({ project: 'A', person });
    await refused(rolesOf(made), 'KEY_STOPPED');
    expect(await listed(person)).toMatchObject([{ name: 'deploy', stopped: true }]);
  });

  it('is replaced by an owner who takes it over, with a new token', async () => {
    const leaver = await gateway.join('A', 'owner');
    const made = await keys(leaver.token).createKey({ name: 'ci', project: 'A', role: 'owner' });
    await members().removeMember({ project: 'A', person: leaver.id });
    const seen = { key: made.key.id, creatorId: leaver.id };
    await refused(keys(leaver.token).takeOverKey(seen), 'NO_KEY');
    await refused(keys(owner.token).takeOverKey({ ...seen, installation: true }), 'ADMIN');

    const taken = await keys(owner.token).takeOverKey(seen);
    expect(taken.key).toMatchObject({ id: made.key.id, creator: owner.name, limitation: '' });
    await refused(rolesOf(made), 'BAD_KEY');
    await refused(keys().takeOverKey(seen), 'STALE_VERSION');
    expect(await rolesOf(taken)).toEqual({ A: 'owner' });
  });

  it("takes nothing from a key of the installation, but does from an admin's own", async () => {
    const { token, id: person } = await gateway.join('A', 'approver');
    const shared = { name: 'shared', project: 'A', role: 'owner', installation: true };
    await refused(keys(owner.token).createKey(shared), 'ADMIN');
    await people().setAdmin({ person, admin: true });
    const own = await keys(token).createKey({ name: 'own', role: 'owner' });
    const lasting = await keys(token).createKey(shared);

    await people().setAdmin({ person, admin: false });
    expect(await rolesOf(own)).toEqual({ A: 'approver' });
    await people().deactivatePerson({ person });
    await refused(rolesOf(own), 'BAD_KEY');
    expect(await rolesOf(lasting)).toEqual({ A: 'owner' });
    await refused(keys(owner.token).takeOverKey({ key: lasting.key.id }), 'ADMIN');
    expect((await keys().takeOverKey({ key: lasting.key.id })).key.installation).toBe(true);
    await refused(rolesOf(lasting), 'BAD_KEY');
  });
});

it('stores no token or code, only their hashes', async () => {
  const as = (definition) => gateway.client(definition, gateway.admin);
  const secrets = {
    login: gateway.admin,
    api_key: (await keys().createKey({ name: 'secret' })).token,
    login_link: codeOf((await as(LoginServiceDefinition).createLoginLink({})).url),
    invitation: codeOf(
      (await as(InvitationServiceDefinition).createInvitation({ project: 'A' })).url,
    ),
  };
  for (const [table, secret] of Object.entries(secrets)) {
    const stored = JSON.stringify(await gateway.testbed.query(`SELECT * FROM gateway.${table}`));
    expect([stored.includes(secret), stored.includes(hashToken(secret))]).toEqual([false, true]);
  }
});

describe('an open stream', () => {
  async function watch(token, address?) {
    const stream = gateway.client(ProjectServiceDefinition, token, address).watchProject({});
    await stream.next();
    return stream;
  }
  async function replica(settings = {}) {
    const addresses = await replicaAddresses();
    await gateway.testbed.start(start, { ...addresses, ...settings });
    return addresses.YARDMASTER_GRPC_LISTEN;
  }

  it('ends on every replica when its key is revoked', async () => {
    const { token, key } = await keys(owner.token).createKey({ name: 'watcher', project: 'A' });
    const streams = [await watch(token), await watch(token, await replica())];
    await keys(owner.token).revokeKey({ key: key.id });
    await refused(gateway.whoIs(token), 'BAD_KEY');
    for (const stream of streams) await refused(stream.next(), 'BAD_KEY');
  });

  it('ends when its person signs out', async () => {
    const { token } = await gateway.join('A', 'viewer');
    const stream = await watch(token);
    await gateway.client(LoginServiceDefinition, token).signOut({});
    await refused(stream.next(), 'LOGIN_ENDED');
  });

  it('ends when its person, or the maker of its key, is deactivated', async () => {
    const { token, id: person } = await gateway.join('A', 'owner');
    const key = await keys(token).createKey({ name: 'left behind', project: 'A' });
    const [own, keyed] = [await watch(token), await watch(key.token)];
    await gateway.client(PersonServiceDefinition, gateway.admin).deactivatePerson({ person });
    await refused(own.next(), 'LOGIN_ENDED');
    await refused(keyed.next(), 'BAD_KEY');
  });

  it('ends when its person is promoted or removed, and goes on when somebody else is', async () => {
    const [{ token, id: person }, other] = [
      await gateway.join('A', 'viewer'),
      await gateway.join('A', 'viewer'),
    ];
    const stream = await watch(token);
    await members().setMemberRole({ project: 'A', person: other.id, role: 'member' });
    board.callsOf('WatchProject').at(-1).call.emit('nudge');
    expect((await stream.next()).done).toBe(false);
    await members().setMemberRole({ project: 'A', person, role: 'member' });
    await refused(stream.next(), 'ROLES_CHANGED');
    const again = await watch(token);
    await members().removeMember({ project: 'A', person });
    await refused(again.next(), 'ROLES_CHANGED');
  });

  it('ends when its person gains a role by an invitation', async () => {
    const { token } = await gateway.join('A', 'viewer');
    const stream = await watch(token);
    const invitations = (as) => gateway.client(InvitationServiceDefinition, as);
    const { url } = await invitations(owner.token).createInvitation({ project: 'A' });
    await invitations(token).acceptInvitation({ code: codeOf(url) });
    await refused(stream.next(), 'ROLES_CHANGED');
  });

  it('ends when the maker of its key loses a role that the key has', async () => {
    const { token, id: person } = await gateway.join('A', 'owner');
    const key = await keys(token).createKey({ name: 'reader', project: 'A' });
    const stream = await watch(key.token);
    await members().setMemberRole({ project: 'A', person, role: 'viewer' });
    await refused(stream.next(), 'ROLES_CHANGED');
    const again = await watch(key.token);
    await members().removeMember({ project: 'A', person });
    await refused(again.next(), 'KEY_STOPPED');
  });

  it('ends when its person stops being an admin', async () => {
    const { token, id: person } = await gateway.join('A', 'viewer');
    const people = gateway.client(PersonServiceDefinition, gateway.admin);
    await people.setAdmin({ person, admin: true });
    const stream = await watch(token);
    await people.setAdmin({ person, admin: false });
    await refused(stream.next(), 'ROLES_CHANGED');
  });

  it('ends when its login expires, which nobody announces', async () => {
    const { token } = await gateway.join('A', 'viewer');
    const stream = await watch(token, await replica({ YARDMASTER_STREAM_RECHECK_MS: '50' }));
    await gateway.testbed.query(
      'UPDATE gateway.login SET expire_time = now() WHERE token_hash = $1',
      [hashToken(token)],
    );
    await refused(stream.next(), 'LOGIN_ENDED');
  });
});
