import { topics } from '#bus';
import { eventually, person, until } from '#testing';
import { openBoard } from './board.js';

let board, api, judgements, records;
beforeAll(async () => {
  ({ api } = board = await openBoard());
  judgements = await board.testbed.follow(topics.judgement);
  records = await board.testbed.follow(topics.round);
});
afterAll(() => board.testbed.close());

const judgementsOf = (key) => [...judgements.values()].filter(({ card }) => card === key);

it("holds approved work for a person, and records their rejection against the agent's round", async () => {
  const project = await board.project();
  await api.updateProject({
    project,
    settings: { humanReview: true },
    updateMask: ['human_review'],
  });
  await board.editWorkflow(project, ({ playbooks }) =>
    playbooks.push({ kind: 'review', agent: 'planner', from: 'in_progress', to: 'finished' }),
  );
  const card = await board.add(project, { column: 'in_progress', criteria: ['It works'] });
  const review = { card, text: 'Line 3 is wrong', requestId: 'once' };
  const work = await board.nextRound(card);
  await expect(api.requestChanges(review)).rejects.toThrow('not up for review in In progress');
  await work.end({ commit: 'a1' });
  await board.pullRequest(card, 'a1');

  const reviewer = await board.nextRound(card, 'planner');
  expect(await reviewer.tools.getCharge({})).toMatchObject({
    criteria: ['It works'],
    judgedCommit: 'a1',
  });
  for (const fields of [{ criteria: [] }, { description: 'Anything goes' }]) {
    const edit = reviewer.tools.updateCard({ card, fields, updateMask: Object.keys(fields) });
    await expect(edit).rejects.toThrow('A reviewer cannot change');
  }
  await reviewer.end();
  await expect(reviewer.tools.getCharge({})).rejects.toMatchObject({ reason: 'STALE_ATTEMPT' });
  await until(() => records.get(reviewer.job.id)?.round.verdict === 'approve');
  await board.shows(card, { waiting: { reason: 'human_review' } });

  const member = board.as(person('member'));
  await Promise.all([member.requestChanges(review), member.requestChanges(review)]);
  const rework = await board.nextRound(card, 'developer');
  expect(rework.brief.match(/Line 3 is wrong/g)).toHaveLength(1);
  const easier = { card, fields: { criteria: [] }, updateMask: ['criteria'] };
  await expect(rework.tools.updateCard(easier)).rejects.toThrow('has been reviewed');
  expect(rework.job.round.branch).toBe(work.job.round.branch);
  await eventually(() =>
    expect(judgementsOf(card)).toMatchObject([
      { person: 'member', verdict: 'reject', commit: 'a1', approvingRounds: [reviewer.job.id] },
    ]),
  );
});

it('has the architect file the cards of an approved analysis, once', async () => {
  const project = await board.project({ preset: 'team' });
  const card = await board.add(project, { type: 'analysis', column: 'todo' });
  await (await board.nextRound(card, 'system-architect')).end();
  await board.shows(card, { column: 'analysis_review' });
  await api.acceptCard({ card });

  const filing = await board.nextRound(card, 'system-architect');
  expect(filing).toMatchObject({
    cause: 'filing',
    brief: expect.stringContaining('File the cards'),
  });
  const { key } = await filing.tools.createCard({ project, title: 'Step one' });
  await filing.end();
  await board.shows(card, {
    column: 'done',
    waiting: undefined,
    filed: [{ key, column: 'backlog' }],
  });
  await eventually(() =>
    expect(judgementsOf(card)).toMatchObject([{ verdict: 'approve', column: 'Analysis Review' }]),
  );

  await api.moveCard({ card, column: 'need_revision' });
  await (await board.nextRound(card, 'system-architect')).end();
  expect((await api.acceptCard({ card })).rounds).toHaveLength(3);
});
