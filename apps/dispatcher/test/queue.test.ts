import { randomUUID } from 'node:crypto';
import { Activity, JobState, Result } from '#contracts/dispatcher/v1/job';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { admin, eventually, until } from '#testing';
import { check, jobsOf, openDispatcher, round } from './dispatcher-testbed.js';

let d;
beforeAll(async () => (d = await openDispatcher({ YARDMASTER_RETENTION_SWEEP_MS: '300' })));
afterEach(() => d.disconnectRunners());
afterAll(() => d.testbed.close());

const STOPPED = { state: JobState.ENDED, outcome: { result: Result.STOPPED } };
const STALE = { code: 'FAILED_PRECONDITION', reason: 'STALE_ATTEMPT' };

async function running(job = round()) {
  const project = await d.project();
  const runner = await project.runner();
  await project.want(1, [job]);
  return { project, runner, job, assignment: await runner.assigned(job.id) };
}

describe('wanted jobs', () => {
  it('runs a job and tells its owner each step', async () => {
    const { project, runner, job, assignment } = await running();
    const card = `${project.key}-1`;
    expect(assignment.job).toMatchObject({ ...job, project: project.key, card });
    await d.status(job, { owner: 'board', card, state: JobState.RUNNING, runner: runner.id });

    await runner.report(assignment, { activity: Activity.RUNNING, commit: 'abc' });
    await d.status(job, { progress: { activity: Activity.RUNNING, commit: 'abc' } });

    await runner.finish(assignment, { summary: 'Done.' });
    const { startTime, endTime } = await d.status(job, {
      state: JobState.ENDED,
      progress: { commit: 'abc' },
      outcome: { result: Result.SUCCEEDED, summary: 'Done.' },
    });
    expect(endTime >= startTime).toBe(true);
  });

  it('forgets a job that ended long ago, but only once its owner has seen that', async () => {
    const [seen, unseen] = [await running(), await running()];
    const ids = [seen.job.id, unseen.job.id];
    for (const { runner, assignment } of [seen, unseen]) await runner.finish(assignment);
    const age = `UPDATE dispatcher.job SET end_time = now() - interval '31 days' WHERE id = ANY($1)`;
    await d.testbed.query(age, [ids]);
    await seen.project.want(1, []);

    const attempts = 'SELECT job FROM dispatcher.attempt WHERE job = ANY($1)';
    await eventually(async () =>
      expect(await d.testbed.query(attempts, [ids])).toEqual([{ job: unseen.job.id }]),
    );
  });

  it('keeps a status live until the job has ended and is no longer listed', async () => {
    const { project, runner, job, assignment } = await running();
    const outbox = () =>
      d.testbed.query('SELECT live FROM dispatcher.outbox WHERE key = $1', [job.id]);
    await runner.finish(assignment);
    expect(await outbox()).toEqual([{ live: true }]);
    await project.want(1, []);
    await eventually(async () => expect(await outbox()).toEqual([{ live: false }]));
  });

  it('never runs an ended job again', async () => {
    const { project, runner, job, assignment } = await running();
    await runner.finish(assignment);
    const next = round();
    await project.want(1, []);
    await project.want(1, [job, next]);
    await runner.assigned(next.id);
    expect(jobsOf(runner)).toEqual([job.id, next.id]);
  });

  it('ends a queued job that is unlisted or stopped, and one first seen stopped', async () => {
    const project = await d.project();
    const [unlisted, stopped, late] = [round(), round(), round({ stop: true })];
    await project.want(1, [unlisted, stopped]);
    await project.waits(stopped, { reason: 'no_runner' });
    await project.want(1, [{ ...stopped, stop: true }, late]);
    for (const job of [unlisted, stopped, late]) await d.status(job, STOPPED);
  });

  it("leaves another owner's jobs for the card alone, and passes over an older set", async () => {
    const project = await d.project();
    const [ours, theirs, last] = [round(), check(), round()];
    await project.want(1, [ours], { at: 9000 });
    await d.taken(ours);
    await project.want(1, [], { at: 8999 });
    await project.want(1, [theirs], { owner: 'release' });
    await d.taken(theirs);
    await project.add(last);
    expect(await project.explain(ours, theirs)).toHaveLength(2);
  });

  it('tells the runner of a message and of a stop, without a heartbeat', async () => {
    const { project, runner, job, assignment } = await running();
    const { attempt } = assignment;
    await project.want(1, [{ ...job, lastMessage: 2 }]);
    await until(() => runner.instructions.length);
    await project.want(1, []);
    await eventually(() =>
      expect(runner.instructions).toEqual([
        { attempt, lastMessage: 2, stop: false, stale: false },
        { attempt, lastMessage: 2, stop: true, stale: false },
      ]),
    );
    await d.status(job, { state: JobState.RUNNING });
    await runner.finish(assignment, { result: Result.STOPPED });
    await d.status(job, STOPPED);
  });

  it('hands out the order, tags and task that were wanted last', async () => {
    const project = await d.project();
    const first = round({ order: 'b' });
    const second = round({ order: 'c', tags: [{ name: 'gpu' }] });
    await project.add(first);
    await project.want(1, [second]);
    await project.waits(second, { place: 2 });
    const task = { program: 'claude', model: 'small' };
    await project.want(1, [{ ...second, order: 'a', tags: [], round: task }]);
    await project.waits(second, { place: 1 });
    const runner = await project.runner({ roundSlots: 1 });
    expect((await runner.assigned(second.id)).job.round).toMatchObject(task);
  });

  it('fails a job with no task that it knows', async () => {
    const job = { id: randomUUID() };
    await (await d.project()).add(job);
    await d.status(job, {
      outcome: { result: Result.FAILED, summary: expect.stringMatching(/upgrade/) },
    });
  });
});

describe('reports', () => {
  it('acknowledges a repeated outcome and keeps the first, but confirms no lease', async () => {
    const { runner, job, assignment } = await running();
    await runner.finish(assignment, { summary: 'first' });
    await runner.finish(assignment, { result: Result.FAILED, summary: 'second' });
    await expect(runner.report(assignment)).rejects.toMatchObject(STALE);
    await d.status(job, { outcome: { result: Result.SUCCEEDED, summary: 'first' } });
  });

  it("refuses another runner's attempt, an unknown one, and an outcome with no result", async () => {
    const { project, runner, assignment } = await running();
    const other = await project.runner();
    await expect(other.finish(assignment)).rejects.toMatchObject(STALE);
    await expect(runner.finish({ attempt: 'nonsense' })).rejects.toMatchObject(STALE);
    await expect(runner.finish(assignment, { result: Result.UNSPECIFIED })).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
    });
    expect(await d.queue.getAttempt(assignment)).toMatchObject({ live: true, runner: runner.id });
  });

  it('cuts a long summary at its end and long output at its start, between characters', async () => {
    const { runner, job, assignment } = await running();
    const long = `a${'🎉'.repeat(10_000)}zz`;
    await runner.finish(assignment, { summary: `a${long}`, outputTail: long });
    const { outcome } = await d.status(job, { state: JobState.ENDED });
    expect(outcome.summary).toMatch(/^aa(🎉){4094}…$/u);
    expect(outcome.outputTail).toMatch(/^…(🎉){2046}zz$/u);
  });

  it('cuts notes and findings to their limits', async () => {
    const { runner, job, assignment } = await running();
    const many = Array(30).fill('x'.repeat(3000));
    const hiddenTools = many.map((name) => ({ name, path: name }));
    const findings = { leftovers: many, checkoutProblems: many, hiddenTools };
    await runner.finish(assignment, { notes: many, findings });
    const { outcome } = await d.status(job, { state: JobState.ENDED });
    const cut = `${'x'.repeat(2045)}…`;
    expect(outcome.notes).toEqual(Array(10).fill(cut));
    expect(outcome.findings).toMatchObject({
      leftovers: Array(20).fill(cut),
      checkoutProblems: Array(20).fill(cut),
      hiddenTools: Array(20).fill({ name: cut, path: cut }),
    });
  });
});

describe('attempts', () => {
  it('honours a token, which it does not store, only while its attempt is live', async () => {
    const { project, runner, job, assignment } = await running();
    expect(await d.queue.verifyAttemptToken(assignment)).toEqual({
      id: assignment.attempt,
      number: 1,
      job: job.id,
      project: project.key,
      card: `${project.key}-1`,
      runner: runner.id,
      kind: 'work',
      live: true,
    });
    const stored = JSON.stringify(await d.testbed.query('SELECT * FROM dispatcher.attempt'));
    expect(stored).not.toContain(assignment.token);

    await runner.finish(assignment);
    await expect(d.queue.verifyAttemptToken(assignment)).rejects.toMatchObject({
      code: 'UNAUTHENTICATED',
    });
    expect(await d.queue.getAttempt(assignment)).toMatchObject({ live: false });
    await expect(d.queue.getAttempt({ attempt: 'x' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  it('answers only services', async () => {
    const tick = d.testbed.client(QueueServiceDefinition, admin).tickLeases({});
    await expect(tick).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
  });
});
