import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { Connection } from '#rpc';
import { eventually, query, SimulatedRunner, until } from '#testing';
import { openFixture } from './fixture.js';

/** These keep a removed project's key on purpose. People have it in their names here. */
const KEPT = /\.(audit_entry|inbox|removed_project|person)$/;

let fixture, installation, call, admin, gone, kept, tokens;
const sql = (text, values?) => query(installation.env.YARDMASTER_DATABASE_URL, text, values);

beforeAll(async () => {
  ({ installation, call, admin } = fixture = await openFixture({
    YARDMASTER_REMOVAL_WAIT_MS: '2000',
  }));
  [gone, kept] = await Promise.all([fixture.project('GONE'), fixture.project('GONER')]);
  for (const project of ['GONE', 'GONER']) await fill(project);
  const token = (projects) => call(admin, 'CreateEnrolmentToken', { projects, reusable: true });
  tokens = { only: await token(['GONE']), both: await token(['GONE', 'GONER']) };
}, 120_000);
afterAll(() => fixture?.close());

/** Adds what the fixture's project lacks. A report and a chat's notice go straight into the tables. */
async function fill(project) {
  const card = `${project}-1`;
  await call(admin, 'SetSecret', {
    project,
    name: 'TOKEN',
    value: 'made-up-value',
    jobs: ['check'],
  });
  await call(admin, 'UpdateDemoSettings', { project, enabled: true });
  await call(admin, 'CreateCard', { project, title: 'Part', parent: `${project}-3` });
  await sql(`
    INSERT INTO review.reports VALUES ('${card}', 1, 1, 'architect', '', '', now());
    INSERT INTO gateway.telegram_link SELECT 1, id, '' FROM gateway.person WHERE operator
      ON CONFLICT DO NOTHING;
    INSERT INTO gateway.telegram_notice (chat, card, gist, need) VALUES (1, '${card}', '', '')`);
}

/** The tables of every service in which a row names the project, as text or inside a message. */
async function tablesNaming(project) {
  const tables = await sql(`SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1`);
  const hex = Buffer.from([project.length, ...Buffer.from(project)]).toString('hex');
  const looks = tables
    .filter(({ name }) => !KEPT.test(name))
    .map(({ name }) => `(SELECT '${name}' AS name FROM ${name} r WHERE r::text ~ $1 LIMIT 1)`);
  const found = await sql(looks.join(' UNION ALL '), [`\\m${project}\\M|${hex}`]);
  return found.map(({ name }) => name);
}

it('removes nothing without its confirmation', async () => {
  const request = { project: 'GONE', confirmation: 'GONER' };
  await expect(call(gone.tokens.owner, 'RemoveProject', request)).rejects.toThrow('Nothing was');
  expect(await installation.raw(['project', 'remove', 'GONE'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('add --yes'),
  });
  await call(admin, 'GetProject', request);
});

it('is gone at once, and waits for its agent to stop and its work to be saved', async () => {
  const { simulated, tokens } = gone;
  const request = { project: 'GONE', confirmation: 'gone' };
  await call(tokens.owner, 'RemoveProject', request);
  await call(tokens.owner, 'RemoveProject', request);
  expect(await installation.cli('project', 'list')).toMatchObject([{ key: 'GONER' }]);
  await expect(call(admin, 'RunCard', { card: 'GONE-3' })).rejects.toThrow('no card');
  const again = { key: 'GONE', repository: join(installation.folder, 'GONE') };
  await expect(call(admin, 'CreateProject', again)).rejects.toThrow('still being removed');

  await until(() => simulated.instructions.some(({ stop }) => stop));
  await simulated.finish(gone.ids, { result: Result.STOPPED });
  await until(() => simulated.assignments.some(({ job }) => job.cleanup));
  expect(simulated.assignments).toHaveLength(2);
  expect((await call(admin, 'ListNeeds')).needs).toMatchObject([{ need: { project: 'GONER' } }]);
  await eventually(async () =>
    expect((await call(tokens.owner, 'GetProjectRemoval', request)).waiting).toMatch(
      /saving.*GONE-1/,
    ),
  );
});

it('goes on after a crash, and leaves nothing in any service, but all of another project', async () => {
  const [ofGone, ofKept] = [await tablesNaming('GONE'), await tablesNaming('GONER')];
  expect(new Set(ofGone.map((name) => name.split('.')[0])).size).toBe(7);

  const { processes } = await installation.cli('status');
  const removing = installation.raw(['project', 'remove', 'gone']);
  await new Promise((said) => removing.stderr.once('data', said));
  process.kill(processes.find(({ name }) => name === 'board').pid, 'SIGKILL');
  await gone.simulated.ended;
  await eventually(() => gone.simulated.finish(gone.simulated.assignments[1]), 60_000);
  expect(await removing).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Removed') });

  // The dispatcher's last sight of each runner is replaced when that connects again.
  expect(await tablesNaming('GONE')).toEqual(['dispatcher.runner']);
  expect(await tablesNaming('GONER')).toEqual(expect.arrayContaining(ofKept));
}, 120_000);

it('gives a new project with its key nothing of the old one', async () => {
  await call(admin, 'CreateProject', {
    key: 'GONE',
    repository: join(installation.folder, 'GONE'),
  });
  const project = { project: 'GONE' };
  expect(JSON.stringify(await call(admin, 'GetWorkflow', project))).not.toContain(
    '"command":"true"',
  );
  expect(await call(admin, 'CreateCard', { ...project, title: 'New' })).toMatchObject({
    key: 'GONE-5',
  });
  const refusals = await Promise.all(
    ['owner', 'ownerKey', 'runner'].map((who) =>
      call(gone.tokens[who], 'GetRepository', project).catch(({ reason }) => reason),
    ),
  );
  expect(refusals).toEqual(['NO_PROJECT', 'BAD_KEY', 'UNKNOWN_RUNNER']);
  const enrol = ({ token }) => call(undefined, 'Enrol', { token, name: 'late' });
  await expect(enrol(tokens.only)).rejects.toThrow('revoked');
  expect((await enrol(tokens.both)).runner.allowedProjects).toEqual(['GONER']);

  const { url } = await call(admin, 'CreateInvitation', { ...project, role: 'owner' });
  const visitor = { code: new URL(url).hash.slice(1), name: 'new owner' };
  const { login } = await call(undefined, 'AcceptInvitation', visitor);
  const audit = async (token) => JSON.stringify(await call(token, 'ListAuditEntries', project));
  expect(await audit(admin)).toMatch(/GONE-5.*RemoveProject.*GONE-1/);
  expect(await audit(login.token)).toContain('GONE-5');
  expect(await audit(login.token)).not.toMatch(/GONE-1|RemoveProject/);
});

it('does not wait for ever for a runner that is away, and ends streams that had its access', async () => {
  const { token } = await call(admin, 'CreateEnrolmentToken', { projects: ['GONE', 'GONER'] });
  const { runner, credential } = await call(undefined, 'Enrol', { token, name: 'shared' });
  const connection = new Connection(installation.grpc, { peer: 'The gateway', token: credential });
  const client = connection.client(RunnerServiceDefinition);
  const shared = new SimulatedRunner(runner.id, client, { roundSlots: 0 });
  await shared.connect();
  await kept.simulated.connect();
  await kept.simulated.disconnect();
  await kept.simulated.finish(kept.ids, { result: Result.STOPPED });

  const { exitCode, stderr } = await installation.raw(['project', 'remove', 'GONER', '--yes']);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("stays in the runner's folder")]);
  expect(await shared.ended).toMatchObject({ reason: 'ROLES_CHANGED' });
  connection.close();
  expect(await installation.cli('card', 'list', 'GONE')).toHaveLength(1);
});
