import { OverviewServiceDefinition } from '#contracts/dispatcher/v1/overview';
import { eventually, person, readMetrics } from '#testing';
import { tagsLabeller } from '../src/jobs/job-metrics.js';
import { check, openDispatcher, round, tagged } from './dispatcher-testbed.js';

let d;
beforeAll(async () => (d = await openDispatcher()));
afterEach(() => d.disconnectRunners());
afterAll(() => d.testbed.close());

const needing = (tags, fields = {}) => round({ tags: tagged(...tags), ...fields });

it('shows a pool only the jobs that one more of its runners would start', async () => {
  const project = await d.project({ maxRounds: 2 });
  await project.add(needing(['mac']), needing(['mac']), needing(['mac']));
  await project.add(needing(['linux', 'gpu']), check({ tags: tagged('gpu', 'linux') }));
  await project.add(needing(['pinned'], { requiredRunner: 'away' }));

  const metric = await readMetrics();
  const queued = (tags, waits_for) => metric('queue_jobs', { tags, waits_for });
  expect([queued('mac', 'runner'), queued('mac', 'project_limit')]).toEqual([2, 1]);
  // The rounds ahead of it would fill the project's limit, but may never get a runner.
  expect(queued('gpu,linux', 'runner')).toBe(2);
  expect([queued('pinned', 'runner'), queued('pinned', 'own_runner')]).toEqual([undefined, 1]);
  expect(queued('', 'runner')).toBe(0);
  expect(metric('queue_oldest_seconds', { tags: 'mac', waits_for: 'runner' })).toBeGreaterThan(0);
});

it('tells a busy resource and a busy worktree from a lack of slots', async () => {
  const project = await d.project();
  const runner = await project.runner({ tags: ['lab'], roundSlots: 1 });
  const holder = needing(['lab'], { exclusive: 'phone', worktree: 'w' });
  await project.add(holder);
  await runner.assigned(holder.id);
  await project.add(
    needing(['lab'], { exclusive: 'phone' }),
    needing(['lab'], { worktree: 'w' }),
    needing(['lab']),
  );

  const metric = await readMetrics();
  const tags = 'lab';
  for (const waits_for of ['resource', 'worktree', 'runner']) {
    expect(metric('queue_jobs', { tags, waits_for })).toBe(1);
  }
  expect(metric('running_jobs', { tags })).toBe(1);
  expect(metric('runners', { tags, state: 'ready' })).toBe(1);
  const slots = (kind, state) => metric('slots', { tags, kind, state });
  expect([slots('round', 'busy'), slots('round', 'free'), slots('check', 'free')]).toEqual([
    1, 0, 2,
  ]);
});

it('counts a lost attempt, and the wait of each', async () => {
  const project = await d.project();
  const runner = await project.runner({ tags: ['flaky'] });
  const job = needing(['flaky']);
  await project.add(job);
  await runner.assigned(job.id);
  runner.held.clear();
  await runner.connect();
  await runner.assigned(job.id, 2);
  await eventually(async () => {
    const metric = await readMetrics();
    expect(metric('lost_attempts_total', { kind: 'round' })).toBe(1);
    expect(metric('queue_wait_seconds_count', { tags: 'flaky' })).toBe(2);
  });
});

it('keeps the sets of tags to a hundred', () => {
  const labelOf = tagsLabeller();
  const labels = Array.from({ length: 500 }, (_, n) => labelOf([`tag${n}`]));
  expect(new Set(labels).size).toBe(100);
  expect([labelOf(['tag0']), labelOf(['new']), labelOf([])]).toEqual(['tag0', '(other)', '']);
});

it("spreads the time that a project's jobs held slots over the viewer's days", async () => {
  const [project, other] = [await d.project(), await d.project()];
  const runner = await project.runner({ caller: { projects: [project.key, other.key] } });
  const today = new Date().setUTCHours(0, 0, 0, 0);
  async function ran(owner, job, ...hours) {
    await owner.add(job);
    await runner.finish(await runner.assigned(job.id));
    await d.testbed.query(
      'UPDATE dispatcher.attempt SET start_time = $2, renewed_at = $3 WHERE job = $1',
      [job.id, ...hours.map((hour) => new Date(today + hour * 3_600_000))],
    );
  }
  await ran(project, round(), -26, -23);
  await ran(project, check(), -23, -22);
  await ran(other, round(), -23, -20);

  const use = (more, caller = person('viewer', project.key)) =>
    d.testbed
      .client(OverviewServiceDefinition, caller)
      .getFleetUse({ project: project.key, ...more });
  const hours = (rounds, checks) => ({
    time: { roundSeconds: rounds * 3600, checkSeconds: checks * 3600 },
  });
  expect(await use({ days: 3 })).toMatchObject({
    days: [hours(2, 0), hours(1, 1), hours(0, 0)],
    runners: [{ name: runner.caller.name, ...hours(3, 1) }],
  });
  const { days } = await use({ days: 40, timeZone: 'Asia/Tokyo' });
  expect(days.filter(({ time }) => time?.roundSeconds)).toMatchObject([hours(3, 1)]);
  expect(days.filter(({ time }) => !time)).toHaveLength(10);
  await expect(use({}, person('owner', other.key))).rejects.toMatchObject({ code: 'NOT_FOUND' });

  const live = round();
  await project.add(live);
  await runner.assigned(live.id);
  await eventually(async () =>
    expect((await use({ days: 1 })).days[0].time.roundSeconds).toBeGreaterThan(0),
  );
});
