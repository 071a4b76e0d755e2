import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { jobsOf, openDispatcher, round } from './dispatcher-testbed.js';

let dispatcher;
beforeAll(async () => {
  dispatcher = await openDispatcher({ YARDMASTER_LIMIT_PAUSE_MS: '50' });
});
afterEach(() => dispatcher.disconnectRunners());
afterAll(() => dispatcher.testbed.close());

const claude = (fields = {}) =>
  round({ round: { kind: 'work', program: 'claude', newBranch: true }, ...fields });
const on = (account) => ({ programs: [{ name: 'claude', account }, { name: 'command' }] });
const limited = (ms) => ({ result: Result.LIMITED, resetTime: new Date(Date.now() + ms) });

test('a limit holds every round on its account, until a runner on another comes', async () => {
  const project = await dispatcher.project();
  const [first, second, other] = [claude(), claude(), round()];
  const runner = await project.runner(on('shared'));
  await project.add(first);
  const assignment = await runner.assigned(first.id);
  const twin = await project.runner(on('shared'));
  const limit = limited(3_600_000);
  await runner.finish(assignment, limit, { session: 'talk', usage: { inputTokens: 5 } });
  await project.add(second, other);

  for (const job of [first, second]) {
    await dispatcher.status(job, { state: JobState.QUEUED, limitedUntil: limit.resetTime });
    await project.waits(job, { reason: 'usage_limit', message: expect.stringMatching(/UTC/) });
  }
  await dispatcher.status(other, { state: JobState.RUNNING });
  expect([...jobsOf(runner), ...jobsOf(twin)].sort()).toEqual([first.id, other.id].sort());

  const stranger = await project.runner({ ...on('another'), roundSlots: 1 });
  const again = await stranger.assigned(first.id);
  await project.waits(second, { reason: 'queue' });
  await until(() => dispatcher.statuses.get(second.id).limitedUntil === undefined);
  await stranger.finish(again, {}, { usage: { inputTokens: 2 } });
  await dispatcher.status(first, {
    state: JobState.ENDED,
    progress: { usage: { inputTokens: 7 } },
  });
});

test('the conversation resumes on its runner at each reset, however many there are', async () => {
  const project = await dispatcher.project();
  const job = claude();
  const runner = await project.runner(on('resetting'));
  await project.add(job);
  await runner.assigned(job.id);
  const twin = await project.runner(on('resetting'));
  // With a reset to come, one that is past, and none.
  const limits = [() => limited(100), () => limited(-1000), () => ({ result: Result.LIMITED })];
  for (let nth = 1; nth <= 6; nth++) {
    await runner.finish(await runner.assigned(job.id, nth), limits[nth % 3](), {
      session: 'talk',
      commit: 'a1',
    });
  }
  expect((await runner.assigned(job.id, 7)).job.round).toMatchObject({
    session: 'talk',
    newBranch: false,
  });
  expect(jobsOf(twin)).toEqual([]);

  // Its first loss, and so not its last attempt.
  await twin.disconnect();
  runner.held.clear();
  await runner.connect();
  await runner.assigned(job.id, 8);
});

test('rounds wait for a sign-in, and no refusal limits the account or uses up an attempt', async () => {
  const project = await dispatcher.project();
  const [first, second] = [claude(), claude()];
  const runner = await project.runner({
    ...on('expired'),
    roundSlots: 1,
    caller: { name: 'mill' },
  });
  await project.add(first);
  const assignment = await runner.assigned(first.id);
  const signedOut = { name: 'claude', needsSignIn: true, signInHint: 'Log in.' };
  runner.advertise({ programs: [signedOut] });
  await project.add(second);
  await project.waits(second, { reason: 'sign_in' });
  await runner.finish(assignment, { ...limited(3_600_000), signInRefused: true });

  const sentence = expect.stringMatching(/mill: Log in\.$/);
  for (const job of [first, second]) {
    await dispatcher.status(job, { state: JobState.QUEUED, signInProblem: sentence });
    await project.waits(job, { reason: 'sign_in', message: sentence });
  }
  const other = await project.runner({ ...on('another'), roundSlots: 1 });
  await other.assigned(first.id);
  await until(() => dispatcher.statuses.get(second.id).signInProblem === undefined);
  runner.advertise(on('expired'));
  await runner.assigned(second.id);
});

test('a round that is stopped as it meets a limit has stopped', async () => {
  const project = await dispatcher.project();
  const job = claude();
  const runner = await project.runner(on('stopping'));
  await project.want(1, [job]);
  const assignment = await runner.assigned(job.id);
  await project.want(1, [{ ...job, stop: true }]);
  await until(() => runner.instructions.some(({ stop }) => stop));
  await runner.finish(assignment, limited(3_600_000));
  await dispatcher.status(job, { outcome: { result: Result.STOPPED } });
});
