import { topics } from '#bus';
import { Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

async function finished(project) {
  const card = await board.add(project, { column: 'in_progress' });
  await (await board.nextRound(card)).end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');
  await board.shows(card, { column: 'finished' });
  return card;
}

/** A team's chore that has passed its reviews, been approved and merged. */
async function merged() {
  const project = await board.project({ preset: 'team' });
  const card = await board.add(project, { type: 'chore', column: 'todo' });
  await (await board.nextRound(card)).end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');
  for (const reviewer of ['system-architect', 'security-agent', 'qa-agent']) {
    await (await board.nextRound(card, reviewer)).end();
  }
  const { branch } = await api.acceptCard({ card, merge: false });
  const checks = [{ name: 'check', state: 'passed' }];
  await board.pullRequest(card, 'a1', { state: 'merged', head: 'a2', mergedCommit: 'm1', checks });
  await board.shows(card, { column: 'done', waiting: { reason: 'release' } });
  const ship = (facts) =>
    board.testbed.publish(topics.shipment, { project, card, branch, version: 'v1', ...facts });
  return { card, ship };
}

it('keeps a receipt, parks during the deploy, has the release judged, and releases the card', async () => {
  const { card, ship } = await merged();
  const [receipt] = (await board.get(card)).receipts;
  expect(receipt).toMatchObject({
    mergedCommit: 'm1',
    head: 'a2',
    judgedCommit: 'a1',
    approvers: ['admin'],
  });
  expect(
    [...receipt.checks, ...receipt.verdicts].map(({ name, result }) => `${name} ${result}`),
  ).toEqual([
    'check passed',
    'system-architect approve',
    'security-agent approve',
    'qa-agent approve',
  ]);

  await ship({ state: 'deploying', message: 'Deploying.' });
  await board.shows(card, {
    column: 'blocked',
    parking: { reason: 'deploy', origin: 'done' },
    release: 'v1',
  });
  await ship({ state: 'waiting', message: 'Judging.', needs: 'agent', evidence: 'Smoke passed' });
  const judge = await board.nextRound(card, 'release-engineer');
  expect(judge).toMatchObject({ cause: 'release', brief: expect.stringContaining('Smoke passed') });
  await judge.end({ result: Result.REJECTED });
  await board.shows(card, { column: 'done', waiting: { message: 'Judging.' } });

  await ship({ state: 'released' });
  await board.shows(card, { column: 'released', waiting: undefined });
});

it('sends a reverted card to revision, with the evidence and its change on a new branch', async () => {
  const { card, ship } = await merged();
  await ship({ state: 'reverted', evidence: 'Smoke failed', reworkCommit: 'again' });
  const { job, brief } = await board.nextRound(card, 'backend-developer');
  expect(job.round).toMatchObject({ branch: expect.stringMatching(/-v2$/), startCommit: 'again' });
  expect(brief).toContain('Smoke failed');
});

it('takes a review on the forge as a rejection, once', async () => {
  const card = await finished(await board.project());
  const changesRequested = { id: '7', author: 'reviewer', text: 'Rename it' };
  await board.pullRequest(card, 'a1', { changesRequested });
  const rework = await board.nextRound(card);
  expect(rework.brief).toContain('Rename it');
  await rework.end({ commit: 'b2' });
  await board.pullRequest(card, 'b2', { changesRequested });
  await board.shows(card, { column: 'finished', rounds: [{}, {}] });
});

it("builds a stacked card on its dependency's head, and merges it only after that one", async () => {
  const project = await board.project();
  const base = await finished(project);
  const card = await board.add(project, { column: 'in_progress', dependencies: [base] });
  await board.shows(card, { parking: { reason: 'dependency' } });
  await api.updateProject({ project, settings: { stacking: true }, updateMask: ['stacking'] });

  const round = await board.nextRound(card);
  expect(round.job.round.startCommit).toBe('a1');
  await round.end({ commit: 's1' });
  await board.pullRequest(card, 's1');
  await board.shows(card, { column: 'finished', stackedOn: base });
  await expect(api.mergeCard({ card })).rejects.toThrow(`depends on ${base}`);

  await board.pullRequest(base, 'a1', { state: 'merged' });
  await board.shows(card, { actions: expect.arrayContaining(['merge']) });
  await api.mergeCard({ card });
  await until(() => board.changes.get(card).mergeCommit === 's1');
});
