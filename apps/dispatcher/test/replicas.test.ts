import { JobState } from '#contracts/dispatcher/v1/job';
import { eventually, until } from '#testing';
import { jobsOf, openDispatcher, round, tagged } from './dispatcher-testbed.js';

let d;
let addresses;
beforeAll(async () => {
  d = await openDispatcher();
  addresses = [undefined, (await d.replica()).address];
});
afterEach(() => d.disconnectRunners());
afterAll(() => d.testbed.close());

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const allEnded = (jobs) =>
  until(() => jobs.every(({ id }) => d.statuses.get(id)?.state === JobState.ENDED));

/** Finishes each job after a look at the table, which gives others the time to overlap with it. */
function worker(seen) {
  return async (assignment, runner) => {
    seen.push(await d.testbed.query(`SELECT runner FROM dispatcher.job WHERE state = 'running'`));
    await runner.finish(assignment);
  };
}

it('runs 200 jobs that come at once, each once, within the limit and the slots', async () => {
  const project = await d.project({ maxRounds: 5 });
  const seen = [];
  const runners = await Promise.all(
    times(4, (at) => project.runner({ address: addresses[at % 2], onAssignment: worker(seen) })),
  );
  const jobs = times(200, () => round());
  await Promise.all(jobs.map((job, card) => project.want(card, [job])));
  await allEnded(jobs);

  expect(runners.flatMap(jobsOf).sort()).toEqual(jobs.map(({ id }) => id).sort());
  expect(runners.map((runner) => jobsOf(runner).length)).not.toContain(0);
  for (const running of seen) {
    expect(running.length).toBeLessThanOrEqual(5);
    for (const { id } of runners) {
      expect(running.filter(({ runner }) => runner === id).length).toBeLessThanOrEqual(2);
    }
  }
});

it('lets one of two replicas have the last place under the limit', async () => {
  const project = await d.project({ maxRounds: 1 });
  const seen = [];
  const sides = ['left', 'right'];
  for (const [at, side] of sides.entries()) {
    await project.runner({ address: addresses[at], tags: [side], onAssignment: worker(seen) });
  }
  const jobs = times(30, (at) => round({ tags: tagged(sides[at % 2]) }));
  await Promise.all(jobs.map((job, card) => project.want(card, [job])));
  await allEnded(jobs);
  expect(seen.map((running) => running.length)).toEqual(times(30, () => 1));
});

it('hands a resource from replica to replica in the order of waiting', async () => {
  const projects = [await d.project(), await d.project()];
  const started = [];
  const onAssignment = (assignment, runner) => started.push({ assignment, runner });
  for (const [at, project] of projects.entries()) {
    await project.runner({ address: addresses[at], onAssignment });
  }
  const jobs = times(8, (at) => round({ exclusive: 'phone', order: `${9 - at}` }));
  for (const [at, job] of jobs.entries()) {
    await projects[at % 3 ? 0 : 1].add(job);
    await d.status(job, at ? { waitsForResource: true } : { state: JobState.RUNNING });
  }
  for (const at of jobs.keys()) {
    const { assignment, runner } = await until(() => started[at]);
    await runner.finish(assignment);
  }
  expect(started.map(({ assignment }) => assignment.job.id)).toEqual(jobs.map(({ id }) => id));
});

it('leaves a job to its preferred runner on another replica, until that is full', async () => {
  const project = await d.project();
  const other = await project.runner({ roundSlots: 20 });
  const preferred = await project.runner({ address: addresses[1], roundSlots: 10 });
  const jobs = times(13, () => round({ preferredRunner: preferred.id }));
  await project.want(1, jobs);
  await eventually(() => {
    expect(jobsOf(preferred)).toEqual(jobs.slice(0, 10).map(({ id }) => id));
    expect(jobsOf(other)).toEqual(jobs.slice(10).map(({ id }) => id));
  });
});

it('starts a job behind a thousand that no runner matches, and explains a page of those', async () => {
  const project = await d.project();
  const runner = await project.runner();
  const stuck = times(1000, (at) => round({ order: 'a', tags: tagged(`rare-${at % 100}`) }));
  const job = round({ order: 'z' });
  await project.want(1, [...stuck, job]);
  await runner.assigned(job.id);
  expect(await project.explain(...stuck.slice(500))).toMatchObject(
    times(500, (at) => ({ reason: 'tag', place: 501 + at })),
  );
});
