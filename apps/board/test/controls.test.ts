import { topics } from '#bus';
import { Activity, JobState, Result } from '#contracts/dispatcher/v1/job';
import { eventually, key, readMetrics } from '#testing';
import { openBoard } from './board.js';

let board, api, needs;
beforeAll(async () => {
  ({ api } = board = await openBoard());
  needs = await board.testbed.follow(topics.need);
});
afterAll(() => board.testbed.close());

const approval = { id: 'r1', kind: 'approval', text: 'Run rm -rf build' };

async function running(project?) {
  const card = await board.add(project ?? (await board.project()), { column: 'in_progress' });
  return { card, round: await board.nextRound(card) };
}

async function asking() {
  const { card, round } = await running();
  const report = (requests) =>
    round.report({ state: JobState.RUNNING, progress: { activity: Activity.WAITING, requests } });
  await report([approval]);
  await board.shows(card, {
    round: { phase: 'waiting' },
    waiting: { reason: 'answer' },
    parking: undefined,
  });
  return { card, round, report };
}

const setBudgets = (project, budgets) =>
  api.updateProject({ project, settings: { budgets }, updateMask: ['budgets'] });

describe("a running agent's request", () => {
  it('is decided once, by a person, and the reply reaches the round', async () => {
    const { card, round, report } = await asking();
    await eventually(() =>
      expect(needs.get(card)).toMatchObject({ role: 'member', question: approval }),
    );
    await expect(board.as(key()).answerQuestion({ card, allow: true })).rejects.toThrow(
      'Only a person',
    );
    await expect(api.answerQuestion({ card, answer: 'yes' })).rejects.toThrow('allow or deny');

    await api.answerQuestion({ card, allow: false, answer: 'Keep it' });
    await report([approval]);
    await expect(api.answerQuestion({ card, allow: true })).rejects.toThrow('admin has answered');
    const { messages } = await round.tools.listMessages({ after: 0 });
    expect(messages).toMatchObject([
      { reply: { request: 'r1', allowed: false, answer: 'Keep it' } },
    ]);
    await eventually(() => expect(needs.get(card).reason).toBe(''));
  });

  it('is withdrawn when the round is stopped, and a late answer is told so', async () => {
    const { card, round } = await asking();
    await api.stopCard({ card });
    await round.end({ result: Result.STOPPED });
    await board.shows(card, { questions: [{ withdrawn: true }] });
    await expect(api.answerQuestion({ card, allow: true })).rejects.toThrow('too late');
  });

  it('frees the slot and parks the card after ten minutes, and the answer resumes it', async () => {
    const { card, round } = await asking();
    await board.testbed.query(
      `WITH earlier AS (UPDATE board.rounds SET asked_at = asked_at - interval '10 minutes' WHERE card = $1)
       UPDATE board.cards SET look_again_at = look_again_at - interval '10 minutes' WHERE key = $1`,
      [card],
    );
    await board.shows(card, { round: { phase: 'stopped' }, parking: { reason: 'answer' } });
    await round.end({ result: Result.STOPPED });
    await api.answerQuestion({ card, allow: true });
    const next = await board.nextRound(card);
    expect(next.brief).toMatch(/rm -rf build[^]*> Allowed/);
    expect((await next.tools.getBrief({})).allowedActions).toEqual([approval.text]);

    await next.end({ result: Result.NO_OUTCOME });
    expect((await (await board.nextRound(card)).tools.getBrief({})).allowedActions).toEqual([]);
  });

  it('is not allowed again in a later round if it was allowed in time', async () => {
    const { card, round } = await asking();
    await api.answerQuestion({ card, allow: true });
    await round.end({ result: Result.FAILED });
    expect((await (await board.nextRound(card)).tools.getBrief({})).allowedActions).toEqual([]);
  });
});

it('gives a round two hours by default', async () => {
  expect((await running()).round.job.timeLimitSeconds).toBe(2 * 60 * 60);
});

it('parks at a usage limit, and goes on with the same round', async () => {
  const { card, round } = await running();
  await round.report({ state: JobState.QUEUED, limitedUntil: new Date('2031-05-06T07:08:00Z') });
  await board.shows(card, {
    parking: { reason: 'usage_limit' },
    waiting: { message: expect.stringContaining('2031-05-06 07:08 UTC') },
  });
  await round.end();
  await board.shows(card, { column: 'finished', rounds: [{ phase: 'finished' }] });
});

it('parks for a sign-in with its remedy, and goes on with the same round', async () => {
  const { card, round } = await running();
  await round.report({ state: JobState.QUEUED, signInProblem: 'On the runner mill: Log in.' });
  await board.shows(card, {
    parking: { reason: 'sign_in' },
    waiting: { message: 'On the runner mill: Log in.' },
  });
  await round.end();
  await board.shows(card, { column: 'finished', rounds: [{ phase: 'finished' }] });
});

describe('spending', () => {
  it('is summed by card and project, with unknown cost counted apart', async () => {
    const before = await readMetrics();
    const project = await board.project();
    const { card, round } = await running(project);
    await round.report({
      state: JobState.RUNNING,
      progress: { usage: { inputTokens: 10, costUsd: 0.25 } },
    });
    await board.shows(card, { spending: { costUsd: 0.25, rounds: 0 } });
    await round.end({ usage: { inputTokens: 30, outputTokens: 5, costUsd: 0.5 } });
    await (await running(project)).round.end();
    const spending = { tokens: 35, costUsd: 0.5, rounds: 2, roundsOfUnknownCost: 1 };
    expect((await api.getSpending({ project })).total).toEqual(spending);

    const after = await readMetrics();
    const more = (name, labels) => after(name, labels) - before(name, labels);
    expect([more('cost_usd_total'), more('tokens_total')]).toEqual([0.5, 35]);
    expect(more('unknown_usage_rounds_total', { unknown: 'cost' })).toBe(1);
  });

  it('parks a card that has used up its budget, until an owner raises it', async () => {
    const project = await board.project();
    await expect(setBudgets(project, { cardUsd: -1 })).rejects.toThrow('from 0 up');
    await setBudgets(project, { cardTokens: 100 });
    const { card, round } = await running(project);
    await round.end({ result: Result.NO_OUTCOME, usage: { inputTokens: 100 } });
    await board.shows(card, { parking: { reason: 'budget' } });
    await eventually(() => expect(needs.get(card).role).toBe('owner'));
    await setBudgets(project, { cardTokens: 200 });
    expect(await board.nextRound(card)).toMatchObject({ number: 2 });
  });

  it("takes other cards out of the queue when the project's budget is used up", async () => {
    const project = await board.project();
    await setBudgets(project, { projectUsd: 1, period: 'day' });
    const { card, round } = await running(project);
    const queued = await board.add(project, { column: 'in_progress' });
    await round.end({ usage: { costUsd: 1.5 } });
    await board.shows(card, { column: 'finished' });
    await board.shows(queued, {
      round: { phase: 'stopped' },
      waiting: { message: expect.stringContaining('$1.00 a day') },
    });

    await board.testbed.query(
      `WITH yesterday AS (UPDATE board.spending SET day = day - 1 WHERE project = $1)
       UPDATE board.cards SET look_again_at = look_again_at - interval '1 day' WHERE key = $2`,
      [project, queued],
    );
    await board.shows(queued, { round: { phase: 'queued' } });
  });
});

it('resumes saved work on a fresh branch', async () => {
  const { card, round } = await running();
  const commit = 'a'.repeat(40);
  await expect(api.resumeSavedWork({ card, commit })).rejects.toThrow('stop it first');
  await round.end();
  await api.resumeSavedWork({ card, commit });
  const { job } = await board.nextRound(card);
  expect(job.round).toMatchObject({ branch: expect.stringMatching(/-v2$/), startCommit: commit });
});
