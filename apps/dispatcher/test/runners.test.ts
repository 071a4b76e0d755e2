import { topics } from '#bus';
import { JobState } from '#contracts/dispatcher/v1/job';
import { OverviewServiceDefinition } from '#contracts/dispatcher/v1/overview';
import { connectRunner, person, runnerCaller, until } from '#testing';
import { cleanup, openDispatcher, round, tagged } from './dispatcher-testbed.js';

let d;
beforeAll(async () => (d = await openDispatcher()));
afterEach(() => d.disconnectRunners());
afterAll(() => d.testbed.close());

it('gives a drained runner no job until that is undone', async () => {
  const project = await d.project();
  const runner = await project.runner();
  await d.testbed.publish(topics.runnerStanding, { runner: runner.id, draining: true });
  await until(async () => (await d.testbed.query('SELECT FROM dispatcher.standing')).length);
  const job = round();
  await project.add(job);
  await project.waits(job, { message: expect.stringMatching(/is drained.*--undo/) });
  await d.testbed.publish(topics.runnerStanding, { runner: runner.id, draining: false });
  await runner.assigned(job.id);
});

it("ends a revoked runner's stream, moves its jobs, and gives up what only it could do", async () => {
  const project = await d.project();
  const first = await project.runner();
  const [job, stranded] = [round(), cleanup({ requiredRunner: first.id, tags: tagged('x') })];
  await project.add(job, stranded);
  const assignment = await first.assigned(job.id);
  const second = await project.runner();

  await d.testbed.publish(topics.runnerStanding, { runner: first.id, revoked: true });

  await first.ended;
  await second.assigned(job.id);
  await expect(first.report(assignment, {})).rejects.toMatchObject({ reason: 'STALE_ATTEMPT' });
  await d.status(stranded, { state: JobState.ENDED });
});

it('tells a runner that is too old what to install', async () => {
  await expect(
    connectRunner(d.testbed, { caller: runnerCaller(), protocol: 0 }),
  ).rejects.toMatchObject({
    code: 'FAILED_PRECONDITION',
    message: expect.stringMatching(/too old for the server; install Yardmaster \d/),
  });
});

it("shows callers their own projects' jobs, and every slot in use", async () => {
  const [mine, theirs] = [await d.project(), await d.project()];
  const runner = await mine.runner({ caller: { projects: [] } });
  const running = [round(), round()];
  const queued = [round({ order: 'a' }), round({ order: 'b', tags: tagged('gpu') })];
  await mine.add(running[0]);
  await theirs.add(running[1]);
  for (const { id } of running) await runner.assigned(id);
  await theirs.add(round());
  await mine.add(queued[1], queued[0]);

  const overview = d.testbed.client(OverviewServiceDefinition, person('viewer', mine.key));
  expect((await overview.listWork({})).runners).toMatchObject([
    { runner: runner.id, rounds: 2, jobs: [{ id: running[0].id }] },
  ]);
  const first = await overview.listQueue({ pageSize: 1 });
  expect(first.jobs).toMatchObject([{ id: queued[0].id, reason: 'queue', place: 1 }]);
  expect(await overview.listQueue({ pageToken: first.nextPageToken })).toMatchObject({
    jobs: [{ id: queued[1].id, reason: 'tag', place: 2 }],
    nextPageToken: '',
  });
});
