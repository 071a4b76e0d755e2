import { NeedServiceDefinition } from '#contracts/board/v1/need';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { admin, until } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

async function running() {
  const project = await board.project();
  const card = await board.add(project);
  await api.runCard({ card });
  return { project, card, round: await board.nextRound(card) };
}

it("puts a job's notes into the history once, though its end is told again", async () => {
  const { card, round } = await running();
  const outcome = { notes: ['Committed a.txt for the agent.'], savedRef: 'refs/saved/1' };
  await round.end({ commit: 'a1', ...outcome });
  await round.report({ state: JobState.ENDED, outcome });
  await round.report({ id: 'later', state: JobState.ENDED, outcome: { notes: ['Later.'] } });
  const lines = await until(async () => {
    const texts = (await board.history(card)).map(({ text }) => text);
    return texts.includes('Later.') && texts;
  });
  expect(lines.filter((text) => /a\.txt|refs\/saved/.test(text))).toHaveLength(2);
});

it('holds a card for a person, with the whole summary, and tells the next round', async () => {
  const { project, card, round } = await running();
  const summary = `The round left ${'big.bin, '.repeat(300)}and more; delete them, then press Run.`;
  await round.end({ result: Result.FAILED, summary, needsPerson: true });
  await board.shows(card, {
    waiting: { reason: 'intervention', message: summary },
    needs: 'member',
  });
  const { needs } = await board.testbed
    .client(NeedServiceDefinition, admin)
    .listNeeds({ onlyProject: project });
  expect(needs).toMatchObject([{ need: { card, message: summary, actions: ['run', 'feedback'] } }]);

  await api.runCard({ card });
  const next = await board.nextRound(card);
  expect(next.brief.split('## Why the last round failed')[1]).toContain(summary);
});

it("shows a refused push in the remote's words, and tells each round until one finishes", async () => {
  const { card, round } = await running();
  const summary = `The push was refused: ${'remote: error, '.repeat(65)}big.bin is too large.`;
  await round.end({ result: Result.FAILED, summary });
  await (await board.nextRound(card)).end({ result: Result.NO_OUTCOME, summary: 'I gave up.' });
  const third = await board.nextRound(card);
  expect(third.brief.split('## Why the last round failed')[1]).toContain(summary);
  await third.end({ result: Result.FAILED, summary });
  await board.shows(card, { waiting: { message: expect.stringContaining(summary.slice(0, -1)) } });

  await api.runCard({ card });
  const fourth = await board.nextRound(card);
  expect(fourth.brief.split(summary)).toHaveLength(2);
  await fourth.end({ commit: 'a1' });
  await board.pullRequest(card, 'a1', { checksState: 'failed' });
  expect((await board.nextRound(card)).brief).not.toContain('big.bin');
});

it('passes fork points on to later rounds and to the release service', async () => {
  const [first, second] = ['a', 'b'].map((digit) => digit.repeat(40));
  const { card, round } = await running();
  await round.report({ state: JobState.RUNNING, progress: { commit: 'a1', forkPoint: first } });
  await until(() => board.changes.get(card)?.forkPoints.length);
  await round.end({ result: Result.FAILED, commit: 'a1', forkPoint: second });
  const next = await board.nextRound(card);
  expect(next.job.round.forkPoints).toEqual([first, second]);
  await next.end({ result: Result.FAILED, commit: 'b2', forkPoint: '--all' });
  await (await board.nextRound(card)).end({ commit: 'c3', forkPoint: first });
  await until(() => board.changes.get(card).commit === 'c3');
  expect(board.changes.get(card).forkPoints).toEqual([second, first]);
});
