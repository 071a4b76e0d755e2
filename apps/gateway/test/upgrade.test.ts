import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { AuditServiceDefinition } from '#contracts/gateway/v1/audit';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { WebhookServiceDefinition } from '#contracts/gateway/v1/webhook';
import { Database } from '#database';
import { hashToken, newToken } from '#identity';
import { Connection } from '#rpc';
import { platformMigrations } from '#service';
import { createLogger } from '#telemetry';
import { admin, freeAddress, openTestbed } from '#testing';
import * as fleet from '../../fleet/src/main.js';
import { newEntryId } from '../src/audit/entry.js';
import * as gateway from '../src/main.js';

const tokens = { stayer: newToken('key'), leaver: newToken('key') };

let testbed;
beforeAll(async () => {
  testbed = await openTestbed({
    YARDMASTER_HTTP_LISTEN: await freeAddress(),
    YARDMASTER_GRPC_LISTEN: await freeAddress(),
    YARDMASTER_OIDC_ISSUER: `http://${await freeAddress()}`,
    YARDMASTER_OIDC_CLIENT_ID: 'yardmaster',
  });
  await asReleased(
    'gateway',
    gateway.migrations.slice(0, 7),
    String.raw`
    INSERT INTO person (id, name, admin_by_hand, create_time)
      VALUES ('s', 'Stayer', false, '2020-01-01'), ('l', 'Leaver', false, '2020-01-01');
    INSERT INTO membership VALUES ('A', 's', 'owner');
    INSERT INTO api_key VALUES
      ('1', '${hashToken(tokens.stayer)}', 'ci', 'A', 'owner', false, 'Stayer', now(), 's'),
      ('2', '${hashToken(tokens.leaver)}', 'ci', 'A', 'owner', false, 'Leaver', now(), 'l');
    INSERT INTO webhook VALUES
      ('w', 'A', 'http://127.0.0.1:9/', '{}', '', NULL, NULL, 'Leaver', now(), 1, '0', NULL, 0, '', NULL);
    INSERT INTO audit_entry VALUES
      ('${newEntryId()}', '', '', '', '', '', 'SecretService/SetSecret', 'A', '',
       '{"project":"A","name":"pas\"ted","value":"***"}', 'refused', ''),
      ('${newEntryId()}', '', '', '', '', '', 'SecretService/SetSecret', 'A', '',
       '{"project":"A","name":"KEPT"}', 'done', '')`,
  );
  await asReleased(
    'fleet',
    fleet.migrations.slice(0, 2),
    `
    INSERT INTO runner SELECT id, 'mill', id, '{}', '{}', false, false, id = 'bbbbb', now()
      FROM unnest('{aaaaa,bbbbb}'::text[]) AS id`,
  );
  await Promise.all([testbed.start(gateway.start), testbed.start(fleet.start)]);
});
afterAll(() => testbed.close());

/** Fills a service's tables as release 0.1.0 had them. */
async function asReleased(schema, migrations, sql) {
  const old = await Database.open({
    ...{ url: testbed.env.YARDMASTER_DATABASE_URL, poolSize: 1, silenceMs: 10_000 },
    ...{ schema, entities: [], logger: createLogger('test', 'silent') },
    migrations: [...platformMigrations, ...migrations],
  });
  await old.manager.query(sql);
  await old.close();
}

it('keeps the keys of those who are still here, and stops the keys and webhooks of the others', async () => {
  const connection = new Connection(testbed.env.YARDMASTER_GRPC_LISTEN, { peer: 'The gateway' });
  const whoIs = (token) => connection.client(LoginServiceDefinition).getCaller({}, { token });
  expect(await whoIs(tokens.stayer)).toMatchObject({ roles: { A: 'owner' } });
  await expect(whoIs(tokens.leaver)).rejects.toMatchObject({ reason: 'KEY_STOPPED' });
  connection.close();
  const { webhooks } = await testbed
    .client(WebhookServiceDefinition, admin)
    .listWebhooks({ project: 'A' });
  expect(webhooks).toMatchObject([{ paused: expect.stringContaining('Leaver') }]);
});

it('takes the names of refused secrets out of the audit log', async () => {
  const { entries } = await testbed.client(AuditServiceDefinition, admin).listAuditEntries({});
  expect(entries.map(({ request }) => JSON.parse(request).name)).toEqual(['KEPT', '***']);
});

it('tells runners of one name apart', async () => {
  const { runners } = await testbed.client(FleetServiceDefinition, admin).listRunners({});
  expect(runners).toMatchObject([{ id: 'bbbbb', name: 'mill' }, { name: 'mill-aaaa' }]);
});
