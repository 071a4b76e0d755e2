import { createFileRegistry, fromBinary } from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { readFileSync } from 'node:fs';
import { topics } from '#bus';
import {
  CardServiceDefinition,
  ConversationServiceDefinition,
} from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { AuditServiceDefinition } from '#contracts/gateway/v1/audit';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import {
  KeyServiceDefinition,
  MemberServiceDefinition,
  PersonServiceDefinition,
} from '#contracts/gateway/v1/people';
import { SetAsideServiceDefinition } from '#contracts/gateway/v1/set_aside';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { newToken } from '#identity';
import { packagePath } from '#installation';
import { Refusal } from '#refusal';
import { encode } from '#rpc';
import { eventually } from '#testing';
import { start as startFleet } from '../../fleet/src/main.js';
import { firstIdAt } from '../src/audit/entry.js';
import { isSecret } from '../src/audit/request-summary.js';
import { codeOf, openGateway } from './gateway.js';

let gateway, owner, viewer;
let onMove: (request) => unknown = () => ({});

beforeAll(async () => {
  gateway = await openGateway({ YARDMASTER_RETENTION_SWEEP_MS: '300' });
  await gateway.testbed.start(startFleet);
  await gateway.testbed.fake(
    [
      CardServiceDefinition,
      { moveCard: (request) => onMove(request), createCard: () => ({ key: 'A-7' }) },
    ],
    [ConversationServiceDefinition, { createComment: () => ({}) }],
    [ProjectServiceDefinition, { createProject: ({ key }) => ({ key }), getProject: () => ({}) }],
  );
  const attempt = { id: 'attempt', job: 'job', project: 'A', card: 'A-9' };
  await gateway.testbed.fake([QueueServiceDefinition, { verifyAttemptToken: () => attempt }]);
  await gateway.createProject('A');
  await gateway.createProject('B');
  owner = await gateway.join('A', 'owner', 'Olga');
  viewer = await gateway.join('A', 'viewer', '=1+1');
});
afterAll(() => gateway.close());

const as = (definition, token = gateway.admin) => gateway.client(definition, token);
const find = async (filter) =>
  (await as(AuditServiceDefinition).listAuditEntries({ filter })).entries;
const refusalOf = (call) => call.then(() => 'none').catch(({ reason }) => reason);

async function exported(request) {
  let all = '';
  for await (const { text } of as(AuditServiceDefinition).exportAuditEntries(request)) all += text;
  return all.trimEnd().split('\n');
}

describe('the audit log', () => {
  it('holds a change before the service hears of it, and its outcome afterwards', async () => {
    let during;
    onMove = async () => {
      during = await gateway.testbed.query(`SELECT * FROM gateway.audit_entry WHERE card = 'A-1'`);
      return { key: 'A-1' };
    };
    await as(CardServiceDefinition, owner.token).moveCard({ card: 'a-1', column: 'done' });

    expect(during).toMatchObject([{ actor_name: 'Olga', outcome: 'unknown' }]);
    expect(await find({ card: 'a-1' })).toMatchObject([
      {
        actorKind: 'person',
        actorId: owner.id,
        via: 'api',
        address: '127.0.0.1',
        action: 'CardService/MoveCard',
        project: 'A',
        request: '{"card":"a-1","column":"done"}',
        outcome: 'done',
      },
    ]);
  });

  it('lets no change through that it cannot hold', async () => {
    let moved = false;
    onMove = () => ((moved = true), {});
    await gateway.testbed.query(`ALTER TABLE gateway.audit_entry ADD CHECK (card <> 'A-13')`);
    const move = as(CardServiceDefinition).moveCard({ card: 'A-13' });
    await expect(move).rejects.toThrow('cannot write its audit log');
    expect(moved).toBe(false);
  });

  it('does not call a change refused when its answer was lost', async () => {
    onMove = () => Promise.reject(new Refusal('UNAVAILABLE', 'UNREACHABLE', 'Gone.'));
    await refusalOf(as(CardServiceDefinition).moveCard({ card: 'A-2' }));
    expect(await find({ card: 'A-2' })).toMatchObject([{ outcome: 'unknown', result: 'Gone.' }]);
  });

  it('names a key over HTTP, a round behind its tool, and the card that was made', async () => {
    const { token } = await as(KeyServiceDefinition).createKey({ name: 'script', project: 'A' });
    const headers = { authorization: `Bearer ${token}` };
    await gateway.post('board.v1.CardService/CreateCard', { project: 'A' }, headers);
    const tools = as(ToolServiceDefinition, newToken('round'));
    await tools.callTool({ name: 'comment', argumentsJson: '{"text":"Halfway"}' });

    expect(await find({ actor: 'SCRIPT' })).toMatchObject([{ actorKind: 'key', card: 'A-7' }]);
    expect(await find({ actor: 'job' })).toMatchObject([
      { actorKind: 'round', actorName: 'A-9', via: 'tool', request: expect.stringMatching(/Half/) },
    ]);
  });

  it('names who signed in or enrolled, and keeps failed tries but not calls without a login', async () => {
    const { url } = await as(LoginServiceDefinition, owner.token).createLoginLink({});
    const visitor = gateway.client(LoginServiceDefinition);
    await visitor.signIn({ code: codeOf(url) });
    await refusalOf(visitor.signIn({ code: codeOf(url) }));
    const { token } = await as(FleetServiceDefinition).createEnrolmentToken({});
    await gateway.client(FleetServiceDefinition).enrol({ token, name: 'shed' });
    await refusalOf(visitor.signOut({}));

    expect(await find({ action: 'LoginService/Sign' })).toMatchObject([
      { actorKind: 'nobody', outcome: 'refused', request: '{"code":"***"}' },
      { actorName: 'Olga', outcome: 'done' },
      { actorName: 'operator', via: 'operator' },
    ]);
    expect(await find({ action: '/enrol' })).toMatchObject([
      { actorKind: 'runner', actorName: 'shed' },
    ]);
  });

  it('keeps refusals by role, of reads too, and no other read', async () => {
    const secrets = as(SecretServiceDefinition, viewer.token);
    await refusalOf(secrets.removeSecret({ project: 'A', name: 'X' }));
    await refusalOf(as(AuditServiceDefinition, viewer.token).listAuditEntries({ project: 'A' }));
    await as(MemberServiceDefinition, viewer.token).listMembers({ project: 'A' });

    expect(await find({ actor: viewer.id })).toMatchObject([
      { action: 'AuditService/ListAuditEntries', outcome: 'refused' },
      { action: 'SecretService/RemoveSecret', result: expect.stringContaining('role owner') },
      { action: 'InvitationService/AcceptInvitation', project: 'A' },
    ]);
  });

  it('holds no secret, no large body, and whatever characters are sent', async () => {
    await as(SecretServiceDefinition).setSecret({
      project: 'B',
      name: 'NPM',
      value: 'hunter2-a',
      jobs: ['work'],
    });
    await as(ProjectServiceDefinition).createProject({
      key: 'C',
      repository: 'https://me:hunter2@b@forge.example/c.git',
      forge: { credential: { token: 'hunter2-c' } },
    });
    await as(CardServiceDefinition).createCard({
      project: 'B\0',
      title: `${owner.token} ${'😀'.repeat(400)}`,
      criteria: Array(500).fill('long '.repeat(400)),
    });

    const lines = await exported({});
    expect(lines.join()).not.toMatch(/hunter2|ym_[a-z]+_[0-9a-f]/);
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(5000);
    expect(await find({ text: '***@FORGE.example' })).toMatchObject([{ project: 'C' }]);
  });

  it("keeps a secret's name only once it is accepted, since a value may stand in its place", async () => {
    const secrets = as(SecretServiceDefinition);
    const set = (name, value) => secrets.setSecret({ project: 'B', name, value, jobs: ['work'] });
    await refusalOf(set('pasted-by-mistake', 'NPM_TOKEN'));
    await refusalOf(set('PASTED0BY0MISTAKE', 'short'));
    await refusalOf(secrets.removeSecret({ project: 'B', name: 'PASTED0BY0MISTAKE' }));
    await set('KEPT', 'a-long-value');
    await secrets.removeSecret({ project: 'B', name: 'KEPT' });

    expect((await exported({})).join()).not.toMatch(/pasted/i);
    const entry = { target: 'KEPT', request: expect.stringContaining('"name":"KEPT"') };
    expect(await find({ text: 'KEPT' })).toMatchObject([entry, entry]);
  });

  it('names what a change was about, also once that is gone, but only if the change was made', async () => {
    const [leaver, outsider] = [
      await gateway.join('A', 'viewer', 'Leaver'),
      await gateway.join('B', 'viewer', 'Outsider'),
    ];
    const [keys, members] = [
      as(KeyServiceDefinition, owner.token),
      as(MemberServiceDefinition, owner.token),
    ];
    await keys.revokeKey({ key: (await keys.createKey({ name: 'nightly', project: 'A' })).key.id });
    await members.removeMember({ project: 'A', person: leaver.id });
    await refusalOf(members.removeMember({ project: 'A', person: outsider.id }));

    const audit = as(AuditServiceDefinition, owner.token);
    expect((await audit.listAuditEntries({ project: 'A', pageSize: 4 })).entries).toMatchObject([
      { outcome: 'refused', target: '' },
      { action: 'MemberService/RemoveMember', target: 'Leaver' },
      { action: 'KeyService/RevokeKey', target: 'nightly' },
      { action: 'KeyService/CreateKey', target: 'nightly' },
    ]);
  });

  it('shows an owner their project and nothing else', async () => {
    const audit = as(AuditServiceDefinition, owner.token);
    const { entries } = await audit.listAuditEntries({ project: 'a' });
    expect(new Set(entries.map(({ project }) => project))).toEqual(new Set(['A']));
    expect(await refusalOf(audit.listAuditEntries({ project: 'B' }))).toBe('NO_PROJECT');
    expect(await refusalOf(audit.listAuditEntries({}))).toBe('ADMIN');
    const first = audit.exportAuditEntries({})[Symbol.asyncIterator]().next();
    expect(await refusalOf(first)).toBe('ADMIN');
  });

  it('pages, exports and filters by time, with calls made all at once', async () => {
    onMove = () => ({});
    const cards = as(CardServiceDefinition);
    const startTime = new Date();
    await Promise.all(Array.from({ length: 105 }, () => cards.moveCard({ card: 'B-1' })));
    const filter = { card: 'B-1', outcome: 'done', startTime };
    const audit = as(AuditServiceDefinition);
    const first = await audit.listAuditEntries({ filter });
    const rest = await audit.listAuditEntries({ filter, pageToken: first.nextPageToken });

    const ids = [...first.entries, ...rest.entries].map(({ id }) => id);
    expect(new Set(ids).size).toBe(105);
    expect((await exported({ filter })).map((line) => JSON.parse(line).id)).toEqual(ids);
    expect(await find({ card: 'B-1', endTime: startTime })).toEqual([]);
    expect(await refusalOf(audit.listAuditEntries({ pageToken: 'eA' }))).toBe('PAGE_TOKEN');
  });

  it('exports CSV in which no cell is a formula', async () => {
    const [head, line] = await exported({ format: 'csv', filter: { actor: viewer.id } });
    expect(head).toMatch(/^time,actorKind,actorId,actorName,/);
    expect(line).toContain(`"'=1+1"`);
    expect(line).toContain('"{""project"":""A""}"');
  });
});

test('an enrolment token and a recovery link end when their maker stops being an admin', async () => {
  const { token, id: person } = await gateway.join('A', 'viewer');
  const people = as(PersonServiceDefinition);
  await people.setAdmin({ person, admin: true });
  const enrolment = await as(FleetServiceDefinition, token).createEnrolmentToken({
    reusable: true,
  });
  const link = await as(PersonServiceDefinition, token).createRecoveryLink({ person: 'operator' });
  const enrol = () =>
    refusalOf(
      gateway.client(FleetServiceDefinition).enrol({ token: enrolment.token, name: 'own' }),
    );
  expect([link.person, await enrol()]).toEqual(['operator', 'none']);

  await people.setAdmin({ person, admin: false });
  const signIn = gateway.client(LoginServiceDefinition).signIn({ code: codeOf(link.url) });
  expect(await refusalOf(signIn)).toBe('BAD_LINK');
  await eventually(async () => {
    expect((await as(FleetServiceDefinition).listEnrolmentTokens({})).tokens).toEqual([]);
  });
  expect(await enrol()).toBe('REVOKED_TOKEN');
});

test('every field that is named like a secret is marked as one', () => {
  const bytes = readFileSync(packagePath('libs/contracts/generated/descriptors.binpb'));
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, bytes));
  const suspect =
    /(token|secret|password|credential|code|ticket|authorization|_key|value|headers)$/;
  const harmless = /^google\.|(page|resume)_token$|_public_key$/;
  const unmarked = [...registry]
    .flatMap((type) => (type.kind === 'message' ? type.fields : []))
    .filter((field) => suspect.test(field.name) && !field.message && !isSecret(field))
    .filter(({ proto }) => [9, 11, 12].includes(proto.type))
    .map(({ parent, name }) => `${parent.typeName}.${name}`);
  expect(unmarked.filter((name) => !harmless.test(name))).toEqual([]);
});

test('an admin pages through the set-aside events of all services, and retries them', async () => {
  const { id: creator } = await gateway.whoIs(gateway.admin);
  const good = encode(topics.project.type, topics.project.type.create({ key: 'S', creator }));
  const shelve = (service, topic, key, payload) =>
    gateway.testbed.query(`INSERT INTO ${service}.set_aside VALUES ($1, $2, 99, $3, 'Boom')`, [
      topic,
      key,
      payload,
    ]);
  await shelve('gateway', 'project', 'R', good.subarray(0, 5));
  await shelve('gateway', 'project', 'S', good);
  await shelve('fleet', 'runner-presence', 'shed', good);
  const api = as(SetAsideServiceDefinition);
  async function keys(pageSize) {
    const all = [];
    let pageToken = '';
    do {
      const page = await api.listSetAsideEvents({ pageSize, pageToken });
      expect(page.unreachable).toContain('demo');
      all.push(...page.events.map(({ key }) => key));
      pageToken = page.nextPageToken;
    } while (pageToken);
    return all;
  }
  for (const size of [1, 2, 3]) expect(await keys(size)).toEqual(['R', 'S', 'shed']);

  const retry = (key) =>
    refusalOf(api.retrySetAsideEvent({ service: 'gateway', topic: 'project', key }));
  expect([await retry('R'), await retry('S'), await retry('S')]).toEqual([
    'FAILED_AGAIN',
    'none',
    'NO_EVENT',
  ]);
  expect((await gateway.whoIs(gateway.admin)).roles.S).toBe('owner');
  expect(await keys(3)).toEqual(['R', 'shed']);
  const asOwner = as(SetAsideServiceDefinition, owner.token).listSetAsideEvents({});
  expect(await refusalOf(asOwner)).toBe('ADMIN');
});

test('retention drops what has had its time, over several batches, and nothing else', async () => {
  const { query } = gateway.testbed;
  const daysAgo = (days) => firstIdAt(new Date(Date.now() - days * 86_400_000)).slice(0, 24);
  await query(
    `INSERT INTO gateway.audit_entry
     SELECT (CASE n WHEN 0 THEN $1 ELSE $2 END || lpad(n::text, 8, '0'))::uuid,
            '', '', '', '', '', 'Old', '', '', '{}', 'done', '' FROM generate_series(0, 1100) AS n`,
    [daysAgo(364), daysAgo(366)],
  );
  await query(`UPDATE gateway.login SET expire_time = now() WHERE person_id = $1`, [viewer.id]);
  await query(
    `INSERT INTO fleet.outbox (topic, key, payload, traceparent, live, published_at)
     SELECT topic, key, '', '', false, now() - days * interval '1 day'
       FROM (VALUES ('round', 'old', 31), ('round', 'young', 29), ('change', 'a card', 31))
         AS made (topic, key, days)`,
  );

  await eventually(async () => {
    expect(await find({ action: 'Old' })).toHaveLength(1);
    expect(await query('SELECT FROM gateway.login WHERE expire_time < now()')).toEqual([]);
    const kept = `SELECT key FROM fleet.outbox WHERE topic IN ('round', 'change') ORDER BY key`;
    expect(await query(kept)).toEqual([{ key: 'a card' }, { key: 'young' }]);
  });
  expect(await gateway.whoIs(owner.token)).toMatchObject({ name: 'Olga' });
});
