import pg from 'pg';
import { JobState } from '#contracts/dispatcher/v1/job';
import { OverviewServiceDefinition } from '#contracts/dispatcher/v1/overview';
import { admin, eventually, until } from '#testing';
import {
  check,
  cleanup,
  demo,
  jobsOf,
  openDispatcher,
  round,
  tagged,
} from './dispatcher-testbed.js';

let d;
beforeAll(async () => (d = await openDispatcher()));
afterEach(() => d.disconnectRunners());
afterAll(() => d.testbed.close());

const saying = (reason, pattern) => ({ reason, message: expect.stringMatching(pattern) });

describe('which runner', () => {
  it('says how to get a runner, when there is none or none may serve the project', async () => {
    const project = await d.project();
    const job = round();
    await project.add(job);
    await project.waits(job, saying('no_runner', /^No runner is connected; .*runner start/));
    const outsider = await project.runner({ caller: { projects: ['OTHER'] } });
    await project.waits(job, saying('no_runner', `may serve ${project.key};`));
    await (await project.runner()).assigned(job.id);
    expect(jobsOf(outsider)).toEqual([]);
    expect(await project.explain(job)).toEqual([]);
  });

  it('names the missing tag and its source, and starts the job once it is advertised', async () => {
    const project = await d.project();
    const linux = await project.runner({ tags: ['linux'] });
    const job = round({ tags: [...tagged('linux'), { name: 'gpu', source: 'the column In QA' }] });
    await project.add(job);
    await project.waits(job, saying('tag', /has the tag "gpu" \(from the column In QA\);/));
    await project.runner({ tags: ['gpu'] });
    await project.waits(job, saying('tag', /all of the tags "linux" .* and "gpu"/));
    linux.advertise({ tags: ['linux', 'gpu'] });
    await linux.assigned(job.id);
  });

  it('refuses a runner that claims a tag which its token did not allow', async () => {
    const project = await d.project();
    const runner = await project.runner({ caller: { tags: ['linux'] }, tags: ['linux'] });
    runner.advertise({ tags: ['production'] });
    expect(await runner.ended).toMatchObject({ code: 'PERMISSION_DENIED', reason: 'TAG' });
    await expect(runner.connect()).rejects.toThrow(/may not claim the tag "production"/);
  });

  it("passes on a runner's own sentence about its program, or about itself", async () => {
    const project = await d.project();
    const runner = await project.runner({ caller: { name: 'mill' }, programs: [] });
    const job = round({ round: { program: 'claude' } });
    await project.add(job);
    await project.waits(job, saying('program', /has the agent program "claude"/));
    runner.advertise({ programs: [{ name: 'claude', problem: 'Not signed in; sign in.' }] });
    await project.waits(job, saying('program', /mill: Not signed in; sign in\.$/));
    runner.advertise({ programs: [{ name: 'claude' }], unavailable: 'The disk is full.' });
    await project.waits(job, saying('runner_unavailable', /mill: The disk is full\.$/));
    runner.advertise({ unavailable: undefined });
    await runner.assigned(job.id);
  });

  it('keeps a recording, and nothing else, from a runner that cannot record', async () => {
    const project = await d.project();
    const cannotRecord = 'There is no ffmpeg; install it.';
    const runner = await project.runner({ caller: { name: 'mill' }, demoSlots: 2, cannotRecord });
    const [recording, other] = [demo(), check()];
    await project.add(recording, other);
    await runner.assigned(other.id);
    await project.waits(recording, saying('program', /mill: There is no ffmpeg; install it\.$/));
    runner.advertise({ cannotRecord: undefined });
    await runner.assigned(recording.id);
  });

  it('keeps a job for its required runner', async () => {
    const project = await d.project();
    const required = await project.runner({ caller: { name: 'mill' } });
    await project.runner();
    await required.disconnect();
    const job = cleanup({ requiredRunner: required.id });
    await project.add(job);
    await project.waits(job, saying('no_runner', /^Only the runner mill/));
    await required.connect();
    await required.assigned(job.id);
  });

  it('takes the preferred runner while it has a slot, though another is idle', async () => {
    const project = await d.project();
    const [idle, preferred] = [await project.runner(), await project.runner({ roundSlots: 2 })];
    const jobs = [1, 2, 3].map(() => round({ preferredRunner: preferred.id }));
    await project.add(...jobs);
    await idle.assigned(jobs[2].id);
    expect(jobsOf(preferred)).toEqual([jobs[0].id, jobs[1].id]);
  });

  it('prefers the runners with the newest install, after the worktree, and waits for none', async () => {
    const project = await d.project();
    const keeping = (digest, at, key = project.key) =>
      project.runner({ installs: [{ project: key, digest, createTime: new Date(at) }] });
    const cold = await keeping('new', 9000, 'OTHER');
    const stale = await keeping('old', 2000);
    const warm = [await keeping('new', 1000), await keeping('new', 3000)];
    const jobs = [round({ preferredRunner: stale.id }), ...[1, 2, 3, 4, 5].map(() => round())];
    await project.add(...jobs);
    await cold.assigned(jobs[5].id);
    await stale.assigned(jobs[0].id);
    const ids = jobs.slice(1, 5).map(({ id }) => id);
    await until(() => warm.flatMap(jobsOf).length === 4);
    expect(warm.flatMap(jobsOf).sort()).toEqual(ids.sort());
  });
});

describe('which job is next', () => {
  it('starts jobs in byte order, past one that cannot start', async () => {
    const project = await d.project();
    const stuck = round({ order: 'A', tags: tagged('gpu') });
    const [c, a, b] = [
      round({ order: 'b' }),
      round({ order: 'Z' }),
      round({ order: 'a', tags: tagged('linux') }),
    ];
    await project.add(stuck, c, a, b);
    const runner = await project.runner({
      tags: ['linux'],
      roundSlots: 1,
      onAssignment: (assignment, self) => self.finish(assignment),
    });
    await d.status(c, { state: JobState.ENDED });
    expect(jobsOf(runner)).toEqual([a.id, b.id, c.id]);
  });

  it("queues a job without waiting for its project's lock, and starts it only under that", async () => {
    const project = await d.project();
    const runner = await project.runner();
    const holder = new pg.Client(d.testbed.env.YARDMASTER_DATABASE_URL);
    await holder.connect();
    await holder.query('BEGIN');
    await holder.query('SELECT FROM dispatcher.project WHERE key = $1 FOR UPDATE', [project.key]);
    const job = round();
    await project.add(job);
    expect(await project.explain(job)).toMatchObject([{ reason: 'queue' }]);
    await holder.end();
    await runner.assigned(job.id);
  });

  it('counts round and check slots apart, and none for a clean-up', async () => {
    const project = await d.project();
    const runner = await project.runner({ roundSlots: 1, checkSlots: 1 });
    const jobs = [round(), round(), check(), check(), cleanup()];
    await project.add(...jobs);
    await runner.assigned(jobs[4].id);
    expect(await project.explain(...jobs)).toMatchObject([
      { job: jobs[3].id, place: 1, ...saying('queue', /free check slot/) },
      { job: jobs[1].id, place: 1, ...saying('queue', /free round slot/) },
    ]);
    await runner.finish(await runner.assigned(jobs[2].id));
    await runner.assigned(jobs[3].id);
    expect(jobsOf(runner)).not.toContain(jobs[1].id);
  });

  it('gives recordings slots of their own, and counts them in the overview', async () => {
    const project = await d.project();
    const runner = await project.runner({ roundSlots: 1, checkSlots: 1, demoSlots: 2 });
    const jobs = [demo(), demo(), demo(), round(), check()];
    await project.add(...jobs);
    await runner.assigned(jobs[4].id);
    await project.waits(jobs[2], saying('queue', /free demo slot/));
    const { runners } = await d.testbed.client(OverviewServiceDefinition, admin).listWork({});
    const work = runners.find((each) => each.runner === runner.id);
    expect(work).toMatchObject({ rounds: 1, checks: 1, demos: 2 });
  });

  it("holds rounds, and only rounds, to the project's limit", async () => {
    const project = await d.project({ maxRounds: 1 });
    const runner = await project.runner({ roundSlots: 9 });
    const [before, first, second, third, after] = [check(), round(), round(), round(), check()];
    await project.add(before, first, second, third, after);
    await runner.assigned(after.id);
    await project.waits(third, {
      place: 2,
      ...saying('queue', /^Number 2 in the queue: .* one round at once; .* raises the limit/),
    });
    await runner.finish(await runner.assigned(first.id));
    await runner.assigned(second.id);
    await project.waits(third, { place: 1 });
    await project.setLimit(2);
    await runner.assigned(third.id);
  });

  it('starts no round of a project that it has not heard of', async () => {
    const project = await d.project({ announced: false });
    const runner = await project.runner();
    const [job, other] = [round(), check()];
    await project.add(job, other);
    await runner.assigned(other.id);
    await project.waits(job, saying('queue', /yet to arrive/));
    await project.setLimit(1);
    await runner.assigned(job.id);
  });

  it('lets jobs on one worktree take turns', async () => {
    const project = await d.project();
    const runner = await project.runner({ roundSlots: 9 });
    const [first, second, other] = ['one', 'one', 'two'].map((worktree) => round({ worktree }));
    await project.add(first, second, other);
    await runner.assigned(other.id);
    await project.waits(second, { reason: 'worktree' });
    await runner.finish(await runner.assigned(first.id));
    await runner.assigned(second.id);
  });

  it('passes a resource to the oldest waiter that can start, across projects', async () => {
    const [a, b] = [await d.project(), await d.project()];
    const runner = await a.runner({ caller: { projects: [] }, roundSlots: 9 });
    const phone = (order, fields = {}) => round({ exclusive: 'phone', order, ...fields });
    const [holder, oldest, newest] = [phone('m'), phone('z'), phone('a')];
    const stuck = phone('a', { tags: tagged('gpu') });
    await a.add(holder, stuck);
    await b.add(oldest);
    await a.add(newest);
    for (const job of [stuck, oldest, newest]) await d.status(job, { waitsForResource: true });
    await a.waits(newest, saying('resource', `"phone", which ${a.key}-1000 holds`));
    await b.waits(oldest, saying('resource', /which another project holds/));

    const version = () =>
      d.testbed.query('SELECT version FROM dispatcher.outbox WHERE key = $1', [newest.id]);
    const parked = await version();
    await runner.finish(await runner.assigned(holder.id));
    await d.status(oldest, { state: JobState.RUNNING, waitsForResource: false });
    expect(await version()).toEqual(parked);

    await runner.finish(await runner.assigned(oldest.id));
    await runner.finish(await runner.assigned(newest.id));
    await d.status(stuck, { state: JobState.QUEUED, waitsForResource: false });
  });

  it('marks the waiters without waiting for one that is locked, and comes back for that', async () => {
    const project = await d.project();
    const tablet = (fields = {}) => round({ exclusive: 'tablet', ...fields });
    const [holder, locked, free] = [tablet(), ...[1, 2].map(() => tablet({ tags: tagged('gpu') }))];
    await project.add(locked, free);
    await project.waits(free, saying('no_runner', /./));
    const blocker = new pg.Client(d.testbed.env.YARDMASTER_DATABASE_URL);
    await blocker.connect();
    try {
      await blocker.query(`BEGIN; SELECT FROM dispatcher.job WHERE id = '${locked.id}' FOR UPDATE`);
      await project.add(holder);
      await (await project.runner()).assigned(holder.id);
      await d.status(free, { waitsForResource: true });
    } finally {
      await blocker.end();
    }
    await d.status(locked, { waitsForResource: true });
  });
});

it('finds a job that was never announced, by its backstop', async () => {
  const project = await d.project();
  const job = round();
  await project.add(job);
  const replica = await d.replica();
  const runner = await project.runner({ address: replica.address });
  await eventually(() => expect(jobsOf(runner)).toEqual([job.id]));
  await replica.stop();
});
