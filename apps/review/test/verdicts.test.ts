import { topics } from '#bus';
import { ScorecardServiceDefinition } from '#contracts/review/v1/scorecard';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';
import { Refusal } from '#refusal';
import { eventually, person } from '#testing';
import { NEW, OLD, openReviewTestbed } from './review-testbed.js';

let testbed;
beforeAll(async () => (testbed = await openReviewTestbed()));
afterAll(() => testbed.close());

const context = {
  round: { kind: 'review', commit: OLD },
  judgedCommit: OLD,
  criteria: ['Adds', 'Subtracts'],
};
const met = (number, met = true) => ({ number, met, reason: 'Tried it' });
const approval = { decision: 'approve', summary: 'Sound', criteria: [met(2), met(1)] };
const blocking = { severity: 'blocking', text: 'Off by one', file: 'sum.js', line: 3 };
const nit = { severity: 'nit', text: 'Rename it' };

function submit(card, number, verdict, getCharge = () => context) {
  testbed.board.getCharge = getCharge;
  const round = { kind: 'round', id: `${card}/${number}`, attempt: 'try', project: 'C', card };
  return testbed.client(VerdictServiceDefinition, round).submitVerdict(verdict);
}
const evidence = (card, who = person('viewer')) =>
  testbed.client(VerdictServiceDefinition, who).getEvidence({ card });
const shows = (card, expected) =>
  eventually(async () => expect(await evidence(card)).toMatchObject(expected));

it.each([
  [{ criteria: [met(1)] }, 'Criterion 2 ("Subtracts") is not judged'],
  [{ criteria: [met(1, false), met(1), met(2)] }, 'judge each once'],
  [{ criteria: [met(1), met(2, false)] }, 'while criterion 2 is not met'],
  [{ findings: [nit, blocking] }, 'while finding 2 is blocking'],
  [{ decision: 'reject', findings: [nit] }, 'needs a blocking finding or an unmet criterion'],
  [{ decision: 'maybe' }, '"approve" or "reject"'],
  [{ findings: [{ ...nit, line: 3 }] }, 'give its file'],
  [{ summary: ' ' }, 'needs a summary'],
])('refuses a verdict with %j', async (fault, sentence) => {
  await expect(submit('C-1', 2, { ...approval, ...fault })).rejects.toThrow(sentence);
});

it('refuses a verdict from a stale round, from a work round and on an old commit', async () => {
  const stale = () => {
    throw new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', 'This round is over.');
  };
  for (const [reason, getCharge] of Object.entries({
    STALE_ATTEMPT: stale,
    NOT_A_REVIEW: () => ({ ...context, round: { kind: 'work', commit: OLD } }),
    OLD_COMMIT: () => ({ ...context, judgedCommit: NEW }),
  })) {
    await expect(submit('C-1', 2, approval, getCharge)).rejects.toMatchObject({ reason });
  }
});

it("digests what must change first, and within a round's summary", async () => {
  const findings = [{ ...nit, text: 'é'.repeat(20_000) }, blocking];
  const rejection = {
    decision: 'reject',
    summary: 'Not yet',
    findings,
    criteria: [met(1), met(2, false)],
  };
  const { digest } = await submit('C-1', 2, rejection);
  expect(digest).toMatch(
    /^Not yet\n\n- Blocking, sum.js:3: Off by one\n- Not met, "Subtracts": Tried it\n- Nit: é+…\n\n.*read_findings/,
  );
  expect(Buffer.byteLength(digest)).toBeLessThan(16 * 1024);
  const huge = { ...approval, summary: 'x'.repeat(70_000) };
  await expect(submit('C-1', 2, huge)).rejects.toThrow('at most 64 KiB');
});

it('shows the verdicts of finished rounds only, and marks those on an older commit', async () => {
  const review = { kind: 'review', commit: OLD };
  for (const number of [2, 3, 4]) await submit('C-2', number, { ...approval, findings: [nit] });
  await submit('C-2', 2, { ...approval, decision: 'reject', findings: [blocking] });
  await testbed.publish(topics.pullRequest, { card: 'C-2', judgedCommit: OLD });
  await testbed.round('C-2', 3, { ...review, phase: 'stopped' });
  await testbed.round('C-2', 2, { ...review, agent: 'architect', verdict: 'approve' });
  await testbed.round('C-2', 5, { ...review, verdict: 'reject', summary: '# 1 failed\nsum' });
  await testbed.judgement('C-2', 'no', {
    verdict: 'reject',
    commit: OLD,
    approvingRounds: ['C-2/2'],
  });
  await shows('C-2', {
    commit: OLD,
    verdicts: [
      { decision: 'reject', findings: [{ severity: 'blocking', text: '    # 1 failed\n    sum' }] },
      {
        ...{
          agent: 'architect',
          commit: OLD,
          outdated: false,
          overturnedBy: 'member',
          findings: [nit],
        },
        criteria: [{ criterion: 'Adds', met: true }, { criterion: 'Subtracts' }],
      },
    ],
    judgements: [{ person: 'member', decision: 'reject', commit: OLD, outdated: false }],
  });

  await testbed.publish(topics.pullRequest, { card: 'C-2', judgedCommit: NEW });
  const outdated = { outdated: true };
  await shows('C-2', { verdicts: [outdated, outdated], judgements: [outdated] });
  await expect(evidence('C-2', person('owner', 'OTHER'))).rejects.toMatchObject({
    reason: 'NO_CARD',
  });
});

it('marks a verdict on no commit once the work has been done again', async () => {
  await testbed.round('C-3', 1, { kind: 'work' });
  await testbed.round('C-3', 2, { kind: 'review', verdict: 'reject' });
  await shows('C-3', { verdicts: [{ outdated: false }] });
  await testbed.round('C-3', 3, { kind: 'work' });
  await shows('C-3', { verdicts: [{ outdated: true }] });
});

it.each([
  ['in order', 'A', (events) => events],
  ['backwards', 'B', (events) => events.toReversed()],
  [
    'odd ones first, then all again',
    'D',
    (events) => [...events.filter((_, at) => at % 2), ...events],
  ],
])('scores agents the same when events come %s', async (_, project, arrange) => {
  const [reworked, passed, unjudged] = [1, 2, 3].map((number) => `${project}-${number}`);
  const work = { kind: 'work', agent: 'developer', costUsd: 0.25 };
  const review = (agent, verdict) => ({ kind: 'review', agent, verdict });
  const overturn = { verdict: 'reject', afterRound: 5, approvingRounds: [`${reworked}/5`] };
  const events = [
    () => testbed.round(reworked, 1, work),
    () => testbed.round(reworked, 2, review('architect', 'reject')),
    () => testbed.round(reworked, 3, review('qa', 'reject')),
    () => testbed.round(reworked, 4, { ...work, costUsd: undefined }),
    () => testbed.round(reworked, 5, review('architect', 'approve')),
    () => testbed.judgement(reworked, `${project}1`, overturn),
    () => testbed.judgement(reworked, `${project}2`, overturn),
    () => testbed.round(passed, 1, work),
    () => testbed.judgement(passed, `${project}3`, { verdict: 'approve', afterRound: 1 }),
    () => testbed.round(unjudged, 1, { ...work, phase: 'failed' }),
  ];
  for (const publish of arrange(events)) await publish();

  const scorecards = testbed.client(ScorecardServiceDefinition, person('viewer'));
  await eventually(async () =>
    expect((await scorecards.listScorecards({ project })).scorecards).toMatchObject([
      {
        agent: 'architect',
        rounds: 2,
        approvalsGiven: 1,
        rejectionsGiven: 1,
        overturnedApprovals: 1,
        costUsd: undefined,
      },
      {
        agent: 'developer',
        rounds: 4,
        judgedCards: 2,
        firstTimePasses: 1,
        rejectionsReceived: 2,
        costUsd: 0.75,
        roundsOfUnknownCost: 1,
      },
      { agent: 'qa', rounds: 1, rejectionsGiven: 1, overturnedApprovals: 0 },
    ]),
  );
});

it("counts a card toward an agent's pass rate in the period of its first verdict", async () => {
  const ago = (days) => new Date(Date.now() - days * 86_400_000);
  const work = (card, number, agent) => testbed.round(card, number, { kind: 'work', agent });
  const review = (card, number, verdict, days) =>
    testbed.round(card, number, { kind: 'review', agent: 'qa', verdict, endTime: ago(days) });
  for (const card of ['R-1', 'R-2', 'R-3', 'R-4', 'R-5']) await work(card, 1, 'backend');
  await review('R-1', 2, 'approve', 1);
  // Sent back, and put right by another agent.
  await review('R-2', 2, 'reject', 2);
  await work('R-2', 3, 'frontend');
  await review('R-2', 4, 'approve', 1);
  // First judged before the week.
  await review('R-3', 2, 'approve', 20);
  await testbed.judgement('R-3', 'late', { verdict: 'reject', afterRound: 2 });
  await testbed.judgement('R-4', 'only', { verdict: 'approve', afterRound: 1 });

  const rates = async (days, caller = person('viewer')) =>
    (
      await testbed.client(ScorecardServiceDefinition, caller).getPassRates({ project: 'R', days })
    ).agents.map((rate) => `${rate.agent} ${rate.firstTimePasses}/${rate.judgedCards}`);
  await eventually(async () => {
    expect(await rates(7)).toEqual(['backend 2/3', 'frontend 1/1']);
    expect(await rates(30)).toEqual(['backend 2/4', 'frontend 1/1']);
  });
  await expect(rates(7, person('owner', 'OTHER'))).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
