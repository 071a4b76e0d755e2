import { Activity, JobState, Result } from '#contracts/dispatcher/v1/job';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { eventually, until } from '#testing';
import { start } from '../src/main.js';
import { jobsOf, openDispatcher, round } from './dispatcher-testbed.js';

// No heartbeat comes by itself: each test sends its own, and moves the database's times.
const HEARTBEAT_S = 1000;
const LEASE_S = 6 * HEARTBEAT_S;
const STALE = { code: 'FAILED_PRECONDITION', reason: 'STALE_ATTEMPT' };

let d;
beforeAll(async () => {
  d = await openDispatcher({
    YARDMASTER_HEARTBEAT_MS: `${HEARTBEAT_S * 1000}`,
    YARDMASTER_LEASE_MS: `${LEASE_S * 1000}`,
  });
});
afterEach(() => d.disconnectRunners());
afterAll(() => d.testbed.close());

const pass = (seconds) =>
  d.testbed.query(`
    UPDATE dispatcher.runner SET heard_at = heard_at - interval '${seconds} s';
    UPDATE dispatcher.attempt SET renewed_at = renewed_at - interval '${seconds} s';
    UPDATE dispatcher.hearing
       SET since = since - interval '${seconds} s', ticked_at = ticked_at - interval '${seconds} s'`);

/** Lets heartbeats go by, in which the gateway ticks and only these runners are heard. */
async function beats(count, ...heard) {
  for (let beat = 0; beat < count; beat++) {
    await pass(HEARTBEAT_S + 1);
    for (const runner of heard) {
      runner.advertise();
      const sql = `SELECT FROM dispatcher.runner WHERE id = $1 AND heard_at > now() - interval '100 s'`;
      await until(async () => (await d.testbed.query(sql, [runner.id])).length);
    }
    await d.queue.tickLeases({});
  }
}

const isLive = async (assignment) => (await d.queue.getAttempt(assignment)).live;

async function running(fields = {}) {
  const project = await d.project();
  const runner = await project.runner();
  const job = round(fields);
  await project.want(1, [job]);
  return { project, runner, job, assignment: await runner.assigned(job.id) };
}

describe('a lease', () => {
  it('is renewed by a heartbeat, and by a report', async () => {
    const { runner, assignment } = await running();
    await beats(7, runner);
    await beats(4);
    await runner.report(assignment);
    await beats(4);
    expect(await isLive(assignment)).toBe(true);
  });

  it('runs out when the runner vanishes just after claiming, and another gets the job', async () => {
    const { project, runner, job, assignment } = await running();
    await runner.disconnect();
    const other = await project.runner();
    await beats(5, other);
    expect(await isLive(assignment)).toBe(true);
    await beats(1, other);
    expect(await d.queue.getAttempt(await other.assigned(job.id))).toMatchObject({ number: 2 });
  });

  it('adds what a lost attempt used to what the next one reports', async () => {
    const { project, runner, job, assignment } = await running();
    await runner.report(assignment, { usage: { inputTokens: 10, costUsd: 1 } });
    await beats(6);
    const other = await project.runner();
    const successor = await other.assigned(job.id);
    await other.report(successor, { usage: { inputTokens: 1 } });
    await other.report(successor, { usage: { inputTokens: 5, costUsd: 2 } });
    const usage = { inputTokens: 15, outputTokens: undefined, costUsd: 3 };
    await d.status(job, { progress: { usage } });
  });

  it('leaves one owner when it runs out while the agent works on', async () => {
    const { project, runner, job, assignment } = await running();
    await runner.report(assignment, {
      activity: Activity.RUNNING,
      commit: 'pushed',
      forkPoint: 'fork',
    });
    await beats(6);
    expect(await runner.ended).toMatchObject({ code: 'UNAVAILABLE' });
    await d.status(job, { state: JobState.QUEUED, progress: { commit: 'pushed' } });

    const other = await project.runner();
    const successor = await other.assigned(job.id);
    expect(successor.job.round.forkPoints).toEqual(['fork']);
    await expect(runner.report(assignment, { commit: 'stale' })).rejects.toMatchObject(STALE);
    await expect(runner.finish(assignment)).rejects.toMatchObject(STALE);
    await expect(d.queue.verifyAttemptToken(assignment)).rejects.toMatchObject({
      code: 'UNAUTHENTICATED',
    });
    await runner.connect();
    await eventually(() =>
      expect(runner.instructions).toMatchObject([{ attempt: assignment.attempt, stale: true }]),
    );

    await other.report(successor, { activity: Activity.RUNNING });
    const progress = { activity: Activity.RUNNING, commit: 'pushed', forkPoint: 'fork' };
    await d.status(job, { state: JobState.RUNNING, runner: other.id, progress });
  });

  it('does not run in an outage, however long, and runs in full after it', async () => {
    const { assignment } = await running();
    await beats(2);
    await pass(100 * LEASE_S);
    await beats(6);
    expect(await isLive(assignment)).toBe(true);
    await beats(1);
    expect(await isLive(assignment)).toBe(false);
  });

  it('ends a lost job as stopped if it was to stop', async () => {
    const { project, runner, job } = await running();
    await project.want(1, [{ ...job, stop: true }]);
    await until(() => runner.instructions.length);
    await beats(6);
    await d.status(job, { outcome: { result: Result.STOPPED } });
  });

  it('must be three heartbeats long', async () => {
    await expect(d.testbed.start(start, { YARDMASTER_LEASE_MS: '1000' })).rejects.toThrow(
      /YARDMASTER_LEASE_MS is too short/,
    );
  });
});

describe('the holder of an exclusive resource', () => {
  it('waits for its runner, until its owner stops it', async () => {
    const { project, runner, job, assignment } = await running({ exclusive: 'phone' });
    await beats(13);
    await runner.connect();
    await beats(1);
    expect(await isLive(assignment)).toBe(true);

    await beats(7);
    const next = round();
    await project.want(1, [{ ...job, stop: true }, next]);
    await d.taken(next);
    await beats(1);
    await d.status(job, { outcome: { result: Result.STOPPED } });
  });

  it('is lost if its runner goes on advertising without it', async () => {
    const { runner, job } = await running({ exclusive: 'tablet' });
    runner.held.clear();
    await beats(6, runner);
    await runner.assigned(job.id, 2);
  });
});

it('never starts a lost deploy again', async () => {
  const { runner, job } = await running({ round: undefined, deploy: { step: 'deploy' } });
  runner.held.clear();
  await runner.connect();
  await d.status(job, { state: JobState.ENDED, outcome: { result: Result.FAILED } });
});

describe('a connection', () => {
  it('does not lose an assignment that crosses a heartbeat', async () => {
    const { runner, assignment } = await running();
    runner.held.clear();
    await beats(2, runner);
    expect(await isLive(assignment)).toBe(true);
  });

  it('gives up what its first advertisement lacks, and fails a job lost five times', async () => {
    const { runner, job } = await running();
    for (let attempt = 1; attempt <= 5; attempt++) {
      await runner.assigned(job.id, attempt);
      runner.held.clear();
      await runner.connect();
    }
    const summary = expect.stringMatching(/lost its runner 5 times; check/);
    await d.status(job, { outcome: { result: Result.FAILED, summary } });
  });

  it('calls no attempt stale that has reported its outcome, and any that it does not know', async () => {
    const { runner, assignment } = await running();
    await runner.finish(assignment);
    runner.held.add(assignment.attempt).add('unknown');
    runner.advertise();
    await eventually(() =>
      expect(runner.instructions).toMatchObject([{ attempt: 'unknown', stale: true }]),
    );
  });

  it('moves to another replica while the old stream lingers, and keeps its attempts', async () => {
    const replica = await d.replica();
    const { project, runner, job, assignment } = await running();
    const old = runner.ended;
    await runner.connect(d.testbed.client(RunnerServiceDefinition, runner.caller, replica.address));
    expect(await old).toMatchObject({ reason: 'SUPERSEDED' });

    const next = round();
    await project.want(1, [{ ...job, lastMessage: 1 }, next]);
    await runner.assigned(next.id);
    await eventually(() => expect(runner.instructions).toMatchObject([{ lastMessage: 1 }]));
    expect(d.presences.get(runner.id)).toMatchObject({ connected: true });

    await replica.stop();
    expect(await runner.ended).toMatchObject({ code: 'UNAVAILABLE' });
    await eventually(() => expect(d.presences.get(runner.id).connected).toBe(false));
    expect(await isLive(assignment)).toBe(true);
  });

  it('gets no job once another has replaced it, though the announcement of that was lost', async () => {
    const project = await d.project();
    const runner = await project.runner();
    const sql = 'UPDATE dispatcher.runner SET link = gen_random_uuid() WHERE id = $1';
    await d.testbed.query(sql, [runner.id]);
    await project.add(round());
    expect(await runner.ended).toMatchObject({ reason: 'SUPERSEDED' });
    expect(jobsOf(runner)).toEqual([]);

    // The row is now as a killed replica leaves it: connected, with nobody to say otherwise.
    await eventually(() => expect(d.presences.get(runner.id).connected).toBe(true));
    await beats(6);
    await eventually(() => expect(d.presences.get(runner.id).connected).toBe(false));
  });

  it('is told what it missed while away, and again at each heartbeat', async () => {
    const { project, runner, job } = await running();
    await runner.disconnect();
    const next = round();
    await project.want(1, [{ ...job, stop: true }, next]);
    await d.taken(next);
    await runner.connect();
    await eventually(() => expect(runner.instructions).toMatchObject([{ stop: true }]));
    runner.advertise();
    await until(() => runner.instructions.length === 2);
  });
});
