import pg from 'pg';
import { topics } from '#bus';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { eventually, person, service, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const red = {
  checksState: 'failed',
  checks: [{ name: 'check', state: 'failed', outputTail: '1 != 2' }],
};

async function running(settings = {}, fields = {}) {
  const card = await board.add(await board.project(settings), fields);
  await api.runCard({ card });
  return { card, round: await board.nextRound(card) };
}

async function finished(settings = {}) {
  const { card, round } = await running(settings);
  await round.end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');
  await board.shows(card, { column: 'finished' });
  return card;
}

it('takes a card from Run through a fix round to its merge, and removes the worktree', async () => {
  const project = await board.project({ autoMerge: true });
  const card = await board.add(project, { title: 'Add a footer' });
  await board.shows(card, { column: 'to_do', waiting: { reason: 'run' }, actions: ['run'] });
  expect(await api.runCard({ card })).toMatchObject({ waiting: { reason: 'queue' } });
  await board.shows(card, { column: 'to_do', waiting: { place: 1 } });

  const first = await board.nextRound(card);
  expect(first.job.round.branch).toBe(`card/${project.toLowerCase()}1-add-a-footer`);
  expect(first.brief).toContain(`# ${card}: Add a footer`);
  expect(first.brief).toContain('Column: In progress.');
  await board.shows(card, {
    column: 'in_progress',
    waiting: undefined,
    assignee: { agent: 'developer' },
  });
  await first.end({ commit: 'a1' });
  await board.pullRequest(card, 'a1', red);

  const fix = await board.nextRound(card);
  expect(fix.cause).toBe('fix');
  expect(fix.brief).toMatch(/## Failing checks[^]*1 != 2/);
  await fix.end({ commit: 'b2' });
  await board.shows(card, { column: 'in_progress', waiting: { reason: 'forge' } });
  await board.pullRequest(card, 'b2');
  await until(() => board.changes.get(card).mergeCommit === 'b2');

  const release = board.as(service);
  await expect(release.confirmMerge({ card, commit: 'a1' })).rejects.toThrow('no longer wants');
  await release.confirmMerge({ card, commit: 'b2' });
  await board.pullRequest(card, 'b2', { state: 'merged' });
  await board.shows(card, { column: 'completed', waiting: undefined, closeTime: expect.any(Date) });

  const cleanup = await until(() => board.jobsOf(card).find((job) => job.cleanup));
  expect(cleanup).toMatchObject({ requiredRunner: 'r', worktree: card });
  const outcome = { result: Result.SUCCEEDED, savedRef: 'refs/saved/1' };
  await board.testbed.publish(topics.jobStatus, {
    ...cleanup,
    owner: 'board',
    state: JobState.ENDED,
    outcome,
  });
  await until(() => board.jobsOf(card).length === 0);
  expect((await board.history(card)).at(-1).text).toContain('refs/saved/1');
});

it('parks after three fix rounds that left it red, until a person presses Run', async () => {
  const { card, round } = await running();
  await round.end({ commit: 'c0' });
  for (const count of [0, 1, 2]) {
    await board.pullRequest(card, `c${count}`, red);
    await (await board.nextRound(card)).end({ commit: `c${count + 1}` });
  }
  await board.pullRequest(card, 'c3', red);
  await board.shows(card, { parking: { reason: 'loop', origin: 'in_progress' } });
  await api.createComment({ card, text: 'Try the other way.' });
  expect((await board.get(card)).rounds).toHaveLength(4);
  expect((await board.history(card)).filter(({ kind }) => kind === 'parked')).toHaveLength(1);

  await api.runCard({ card });
  expect((await board.nextRound(card)).brief).toContain('Try the other way.');
});

it('rechecks after a fix that changed nothing, waits for a failing base, and rechecks on request', async () => {
  const { card, round } = await running();
  await round.end({ commit: 'a1' });
  const failed = { ...red, checks: [{ ...red.checks[0], id: 'job' }] };
  await board.pullRequest(card, 'a1', failed);
  await (await board.nextRound(card)).end({ commit: 'a1' });
  await until(() => board.changes.get(card).rechecks === 1);
  await board.shows(card, {
    waiting: { reason: 'checks' },
    pullRequest: { checksState: 'pending' },
  });

  await board.pullRequest(card, 'a1', {
    ...failed,
    seenRechecks: 1,
    baseCheck: { state: 'failed' },
  });
  await board.shows(card, { waiting: { reason: 'base_failed' }, needs: 'member' });
  await Promise.all([api.recheckCard({ card }), api.recheckCard({ card })]);
  await until(() => board.changes.get(card).recheckBase);
  const recheckProblem = 'Yardmaster cannot run lint again.';
  await board.pullRequest(card, 'a1', { seenRechecks: 2, recheckProblem });
  await board.shows(card, { column: 'finished', rounds: [{}, {}] });
  const texts = (await board.history(card)).map(({ text }) => text);
  expect(texts.filter((text) => /once more|Recheck|again/.test(text))).toEqual([
    expect.stringContaining('changed nothing'),
    'Pressed Recheck.',
    recheckProblem,
  ]);
});

it('shows a parent what became of its child, though a repeat of its own event is in that backlog', async () => {
  const project = await board.project();
  const [other, parent] = [await board.add(project), await board.add(project)];
  const child = await board.add(project, { parent, type: 'task' });
  await board.testbed.publish(topics.pullRequest, { project, card: parent }, { at: 1 });
  await api.runCard({ card: child });
  await (await board.nextRound(child)).end({ commit: 'a1' });

  const holder = new pg.Client(board.testbed.env.YARDMASTER_DATABASE_URL);
  await holder.connect();
  await holder.query('BEGIN; LOCK board.projects');
  await board.testbed.publish(topics.pullRequest, { project, card: other });
  await board.pullRequest(child, 'a1', { state: 'merged' });
  await board.testbed.publish(topics.pullRequest, { project, card: parent }, { at: 1 });
  const blocked = 'SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))';
  await until(async () => (await holder.query(blocked)).rowCount);
  await holder.end();
  await board.shows(parent, { rollup: { done: 1, total: 1 } });
});

it('tries a failed round again after a pause, then parks with the cause', async () => {
  const { card, round } = await running();
  const failure = { result: Result.FAILED, summary: 'The set-up command exited with 7.' };
  await round.end(failure);
  await (await board.nextRound(card)).end({ result: Result.NO_OUTCOME });
  await (await board.nextRound(card)).end(failure);
  await board.shows(card, {
    column: 'in_progress',
    rounds: [{ phase: 'failed' }, { phase: 'ended' }, { phase: 'failed' }],
    waiting: { reason: 'loop', message: expect.stringContaining('exited with 7') },
  });
});

it('stops a round, keeps what it pushed, and lets it change nothing more', async () => {
  const { card, round } = await running();
  await api.stopCard({ card });
  await until(() => board.jobsOf(card)[0].stop);
  await expect(round.tools.createComment({ card, text: 'Late' })).rejects.toThrow('round is over');
  await round.end({ commit: 'a1' });
  await board.shows(card, {
    waiting: { reason: 'stopped' },
    rounds: [{ phase: 'stopped', commit: 'a1' }],
  });
  expect(board.changes.get(card)).toMatchObject({ ready: false });
});

it('starts one round for many presses of Run', async () => {
  const card = await board.add(await board.project());
  await Promise.all([1, 2, 3, 4].map(() => api.runCard({ card })));
  expect((await board.get(card)).rounds).toHaveLength(1);
});

it('orders the queue by priority, then as the board does', async () => {
  const project = await board.project();
  const [a, b, urgent] = [
    await board.add(project),
    await board.add(project),
    await board.add(project, { priority: 'urgent' }),
  ];
  for (const card of [a, b, urgent]) await api.runCard({ card });
  await api.moveCard({ card: b, column: 'to_do', before: a });
  const order = (card) => board.jobsOf(card)[0]?.order;
  await until(() => order(urgent) < order(b) && order(b) < order(a));
  expect(await api.getBoard({ project })).toMatchObject({ queuedRounds: 3, runningRounds: 0 });
});

it('gives a comment to the running round, and starts no other once it was heard', async () => {
  const { card, round } = await running();
  await round.tools.createComment({ card, text: 'From the agent' });
  await api.createComment({ card, text: 'A note', note: true });
  await api.createComment({ card, text: 'Make it blue' });
  await until(() => board.jobsOf(card)[0].lastMessage === 1);
  const { messages } = await round.tools.listMessages({ after: 0 });
  expect(messages).toEqual([{ number: 1, text: expect.stringContaining('> Make it blue') }]);
  await round.end({ heard: 1 });
  await board.shows(card, { column: 'finished', rounds: [{ phase: 'finished' }] });
});

it('runs once more, before the card moves on, for a comment that the agent did not hear', async () => {
  const { card, round } = await running();
  await api.createComment({ card, text: 'Make it blue' });
  await round.end();
  const again = await board.nextRound(card);
  expect(again).toMatchObject({ cause: 'message', brief: expect.stringContaining('Make it blue') });
  await board.shows(card, { column: 'in_progress' });
});

it('parks for a question, and resumes with the first answer', async () => {
  const { card, round } = await running();
  await round.tools.askQuestion({ card, text: 'Which colour?', options: ['red', 'blue'] });
  await round.end({ result: Result.NO_OUTCOME });
  await board.shows(card, { parking: { reason: 'answer' } });
  await eventually(async () =>
    expect((await board.history(card)).map(({ text }) => text)).toContain(
      'Left round 1 to wait for the answer.',
    ),
  );
  await api.answerQuestion({ card, answer: 'blue' });
  await expect(api.answerQuestion({ card, answer: 'red' })).rejects.toThrow('admin has answered');
  expect((await board.nextRound(card)).brief).toMatch(/Which colour\?[^]*> blue/);
});

it('puts fifty long comments into the brief', async () => {
  const card = await board.add(await board.project());
  for (let count = 0; count < 50; count++)
    await api.createComment({ card, text: `#${count} ${'x'.repeat(4096)}` });
  await api.runCard({ card });
  expect((await board.nextRound(card)).brief.match(/^> #\d+ /gm)).toHaveLength(50);
});

describe('finished work', () => {
  it('merges by the button, for an approver, at the commit that they saw', async () => {
    const card = await finished();
    expect(board.changes.get(card).mergeCommit).toBeUndefined();
    await expect(board.as(person('member')).acceptCard({ card, merge: true })).rejects.toThrow(
      'approver',
    );
    await expect(api.mergeCard({ card, commit: 'ff' })).rejects.toMatchObject({ code: 'ABORTED' });
    await api.mergeCard({ card, commit: 'a1' });
    await until(() => board.changes.get(card).mergeCommit === 'a1');

    await board.pullRequest(card, 'a1', { head: 'theirs', judgedCommit: 'theirs' });
    await until(() => !board.changes.get(card).mergeCommit);
    await board.shows(card, { column: 'finished', waiting: { reason: 'outside_commit' } });
  });

  it('refuses a move by somebody who has not seen the latest commit', async () => {
    const card = await finished();
    const { version } = await board.get(card);
    await board.pullRequest(card, 'a1', { head: 'theirs', judgedCommit: 'theirs' });
    await board.shows(card, { pullRequest: { judgedCommit: 'theirs' } });
    await expect(api.moveCard({ card, column: 'completed', version })).rejects.toThrow(
      'has changed',
    );
  });

  it('asks whether Accept is to merge, and without that merges nothing', async () => {
    const card = await finished();
    await expect(api.acceptCard({ card })).rejects.toMatchObject({ reason: 'OPEN_PULL_REQUEST' });
    expect(await api.acceptCard({ card, merge: false })).toMatchObject({ column: 'completed' });
    await expect(board.as(service).confirmMerge({ card, commit: 'a1' })).rejects.toThrow();
  });

  it('does not merge by itself without checks, until an owner allows it', async () => {
    const { card, round } = await running({ autoMerge: true, checkCommand: '' });
    await round.end({ commit: 'a1' });
    await board.pullRequest(card, 'a1', { checksState: 'none' });
    await board.shows(card, { column: 'finished', waiting: { reason: 'no_checks' } });
    const project = card.split('-')[0];
    await api.updateProject({
      project,
      settings: { mergeUnchecked: true },
      updateMask: ['merge_unchecked'],
    });
    await until(() => board.changes.get(card).mergeCommit === 'a1');
  });

  it('reopens under a fresh branch, built on the old head, on Feedback', async () => {
    const card = await finished();
    await api.sendFeedback({ card, text: 'Too loud' });
    const { job, brief } = await board.nextRound(card);
    expect(job.round).toMatchObject({ branch: expect.stringMatching(/-v2$/), startCommit: 'a1' });
    expect(brief).toMatch(/## New comments[^]*Too loud/);
  });

  it('starts from the base once it has merged and been moved out of done', async () => {
    const card = await finished();
    await board.pullRequest(card, 'a1', { state: 'merged' });
    await board.shows(card, { column: 'completed' });
    await expect(api.sendFeedback({ card, text: 'More' })).rejects.toThrow('move it back');
    await api.moveCard({ card, column: 'finished' });
    await api.sendFeedback({ card, text: 'More' });
    const { job } = await board.nextRound(card);
    expect(job.round).toMatchObject({
      branch: expect.stringMatching(/-v2$/),
      startCommit: undefined,
    });
  });
});

it('has the planner file its suggestions in the Inbox', async () => {
  const project = await board.project();
  const { key: card } = await api.planGoal({ project, goal: 'A shop' });
  const round = await board.nextRound(card, 'planner');
  const filed = await round.tools.createCard({ project, title: 'A basket' });
  await round.end();
  await board.shows(card, { archived: true });
  await board.shows(filed.key, { column: 'inbox', filedFrom: card, rounds: [] });
});

it('takes a team card through a rejection, and draws a parked one in Blocked', async () => {
  const card = await board.add(await board.project({ preset: 'team' }), { column: 'todo' });
  await (await board.nextRound(card, 'backend-developer')).end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');
  const reviewers = [
    await board.nextRound(card, 'system-architect'),
    await board.nextRound(card, 'security-agent'),
  ];
  expect(reviewers[0].job).toMatchObject({ worktree: undefined, round: { startCommit: 'a1' } });
  await reviewers[1].end({ result: Result.REJECTED, summary: 'SQL is pasted together.' });
  await board.shows(card, { column: 'code_review' });
  await reviewers[0].end();
  expect((await board.nextRound(card, 'backend-developer')).brief).toMatch(
    /## Findings[^]*SQL is pasted/,
  );

  await api.moveCard({ card, column: 'blocked' });
  await board.shows(card, {
    column: 'blocked',
    parking: { origin: 'in_progress' },
    round: { phase: 'stopped' },
  });
  expect(await api.moveCard({ card, column: 'in_progress' })).toMatchObject({
    round: { phase: 'queued' },
  });
});

it('says so when the dispatcher cannot be reached', async () => {
  const card = await board.add(await board.project());
  board.stopDispatcher();
  await api.runCard({ card });
  expect((await api.getCard({ card })).waiting.message).toMatch(/dispatcher cannot be reached/);
});
