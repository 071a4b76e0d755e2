import { existsSync } from 'node:fs';
import { topics } from '#bus';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { ReleaseServiceDefinition } from '#contracts/release/v1/release';
import { TrialServiceDefinition } from '#contracts/release/v1/trial';
import { admin, eventually, until } from '#testing';
import { serveGit } from './git-server.js';
import { openReleaseTestbed } from './release-testbed.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterAll(() => release.testbed.close());

const remove = (project) => release.repositories.removeRepository({ project });

/** The tables that have a row of the project, whichever tables there are. */
async function tablesWith(project) {
  const { query } = release.testbed;
  const tables = await query(
    `SELECT table_name AS name FROM information_schema.columns
      WHERE table_schema = 'release' AND column_name = 'project' ORDER BY 1`,
  );
  const holding = [];
  for (const { name } of tables) {
    const rows = await query(`SELECT FROM release.${name} WHERE project = $1`, [project]);
    if (rows.length > 0) holding.push(name);
  }
  return holding;
}

it('forgets a project and withdraws its jobs, but leaves its repository and the others', async () => {
  const [project, other] = [await release.project(), await release.project()];
  const { key, origin } = project;
  const delivery = { method: 'command', deployCommand: 'ship' };
  await release.testbed
    .client(ReleaseServiceDefinition, admin)
    .updateDelivery({ project: key, delivery, updateMask: Object.keys(delivery) });
  const [merged, open, kept] = [project.card(), project.card(), other.card()];
  await merged.green({ a: '1' });
  await merged.wantMerge();
  for (const card of [open, kept]) await card.work({ b: '1' });
  await release.testbed.client(TrialServiceDefinition, admin).startTrial({ project: key });
  const wanted = () =>
    [...release.wanted.values()].filter((set) => set.project === key).flatMap(({ jobs }) => jobs);
  await until(() => wanted().length === 3);
  const jobs = [...release.wanted.values()].flatMap(({ owner, jobs }) =>
    jobs.filter((job) => job.project === key).map((job) => ({ ...job, owner })),
  );
  const refs = await origin.run(['for-each-ref']);
  expect(await tablesWith(key)).toHaveLength(8);

  await Promise.all([remove(key), remove(key)]);
  await until(() => wanted().length === 0);
  expect(existsSync(project.mirror.folder)).toBe(false);
  expect(await origin.run(['for-each-ref'])).toBe(refs);
  expect(
    await release.testbed.query('SELECT key FROM release.outbox WHERE live ORDER BY 1'),
  ).toEqual([{ key: kept.key }, { key: `release/${kept.key}` }]);

  const ended = { state: JobState.ENDED, outcome: { result: Result.STOPPED } };
  for (const job of jobs) await release.testbed.publish(topics.jobStatus, { ...job, ...ended });
  await open.tell({ title: 'Late' });
  await project.configure('late');
  await release.testbed.publish(topics.demo, { project: key, card: open.key });
  // The test numbers its events one by one, and the demo's is the last of these six.
  const taken = `SELECT FROM release.inbox
                  WHERE version > (SELECT version - 6 FROM release.inbox WHERE topic = 'demo')`;
  await eventually(async () => expect(await release.testbed.query(taken)).toHaveLength(6));
  expect(await tablesWith(key)).toEqual([]);
  expect(await release.testbed.query('SELECT FROM release.set_aside')).toEqual([]);
  await kept.runCheck();
  await kept.shows({ checksState: 'passed' });

  const again = await release.repositories.connectRepository({ project: key, url: origin.folder });
  expect(project.mirror.folder).not.toContain(again.id);
  expect(await tablesWith(key)).toEqual(['repositories']);
});

it('does not wait for a repository that hangs', async () => {
  const project = await release.project();
  const server = await serveGit(project.origin.folder);
  try {
    await release.repositories.connectRepository({ project: project.key, url: server.url });
    await project.card().work({ a: '1' });
    server.hangs = true;
    await until(() => server.hung);
    await remove(project.key);
    expect(await tablesWith(project.key)).toEqual([]);
  } finally {
    server.close();
  }
});

it("deletes a sample's repository with the last project that uses it", async () => {
  const { url } = await release.repositories.createSampleRepository({});
  for (const project of ['ONE', 'TWO'])
    await release.repositories.connectRepository({ project, url });
  await remove('ONE');
  expect(existsSync(url)).toBe(true);
  await remove('TWO');
  expect(existsSync(url)).toBe(false);
});
