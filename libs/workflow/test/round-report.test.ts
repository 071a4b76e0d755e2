import { afterReport, endingOf } from '#workflow';
import { simple } from './workflows.js';

const EARLY = new Date(1000);
const LATE = new Date(2000);
const BRANCH = 'card/c1-add-a-thing';

/** Reports on a card's first round, which has been queued and then given these fields. */
function transition(fields, report) {
  const card = simple().add().run();
  const round = Object.assign(card.live[0], fields);
  const before = structuredClone([card.state, card.rounds]);
  const after = afterReport(card.situation, round, report);
  expect(structuredClone([card.state, card.rounds])).toEqual(before);
  return after;
}

const running = { phase: 'running', startedAt: EARLY };
const review = { ...running, kind: 'review', commit: 'judged' };

test.each([
  [
    'begins',
    {},
    { phase: 'starting', startTime: EARLY },
    { phase: 'starting', startedAt: EARLY, settled: false, endedAt: null },
  ],
  ['keeps its first start', running, { phase: 'running', startTime: LATE }, { startedAt: EARLY }],
  [
    'is queued again',
    running,
    { phase: 'queued', limitedUntil: LATE },
    { phase: 'queued', limitedUntil: LATE },
  ],
  ['leaves the usage limit', { limitedUntil: LATE }, { phase: 'running' }, { limitedUntil: null }],
  [
    'waits for a resource',
    {},
    { phase: 'queued', waitsForResource: true },
    { waitsForResource: true },
  ],
  ['falls silent', running, { phase: 'running', silentSince: LATE }, { silentSince: LATE }],
  [
    'is not silent in the queue',
    running,
    { phase: 'queued', silentSince: LATE },
    { silentSince: null },
  ],
  [
    'is not silent once ended',
    running,
    { phase: 'ended', silentSince: LATE },
    { silentSince: null },
  ],
  ['never forgets a message', { heard: 2 }, { phase: 'running', heardMessage: 1 }, { heard: 2 }],
  ['pushes', running, { phase: 'running', commit: 'a1' }, { commit: 'a1' }],
  [
    'keeps its commit and usage',
    { commit: 'a1', usage: { costUsd: 1 } },
    { phase: 'running' },
    { commit: 'a1', usage: { costUsd: 1 } },
  ],
  [
    'finishes',
    running,
    { phase: 'finished', summary: 'Done.', endTime: LATE },
    { phase: 'finished', settled: true, summary: 'Done.', endedAt: LATE, verdict: null },
  ],
  ['ends now if no time is reported', running, { phase: 'ended' }, { endedAt: new Date(0) }],
  [
    'approves',
    review,
    { phase: 'finished', commit: 'other' },
    { verdict: 'approve', commit: 'judged' },
  ],
  ['rejects', review, { phase: 'finished', rejected: true }, { verdict: 'reject' }],
  ['fails without a verdict', review, { phase: 'failed' }, { phase: 'failed', verdict: null }],
  [
    'stays stopped, but keeps a late push',
    { phase: 'stopped', endedAt: EARLY },
    { phase: 'finished', commit: 'a1', endTime: LATE },
    { phase: 'stopped', settled: true, commit: 'a1', endedAt: EARLY },
  ],
  [
    'ignores a report after its end',
    { phase: 'finished', settled: true },
    { phase: 'running', commit: 'a1' },
    { phase: 'finished', settled: true, commit: null },
  ],
  [
    'gives way on a taken branch',
    running,
    { phase: 'failed', branchTaken: true, summary: 'Taken.' },
    { phase: 'stopped', summary: '' },
  ],
])('a round %s', (_, fields, report, expected) => {
  expect(transition(fields, report).round).toMatchObject(expected);
});

const lasting = { phase: 'failed', needsPerson: true, summary: 'No key.' };

test.each([
  ['an ordinary failure', running, { phase: 'failed' }, {}],
  ['a stop on the runner', running, { phase: 'stopped' }, { stopped: true }],
  ["the board's own stop", { phase: 'stopped' }, { phase: 'stopped' }, {}],
  ['a failure that needs a person', running, lasting, { intervention: 'No key.' }],
  ['such a failure of a stopped round', { phase: 'stopped' }, lasting, {}],
  ['a taken branch', running, { ...lasting, branchTaken: true }, { branch: `${BRANCH}-v2` }],
  [
    'a taken branch after a push',
    running,
    { phase: 'failed', branchTaken: true, commit: 'a1' },
    {},
  ],
])("the card's state after %s", (_, fields, report, expected) => {
  const { state, newBranch = false } = transition(fields, report);
  const { stopped, intervention, branch } = state;
  expect({ stopped: stopped || undefined, intervention, branch }).toEqual({
    branch: BRANCH,
    ...expected,
  });
  expect(newBranch).toBe(branch !== BRANCH);
});

test.each([
  [{ phase: 'finished', verdict: 'approve' }, false, 'Approved the work in round 2.'],
  [{ phase: 'finished', verdict: 'reject' }, false, 'Rejected the work in round 2.'],
  [{ phase: 'finished' }, true, 'Finished round 2.'],
  [{ phase: 'stopped' }, false, 'Was stopped in round 2.'],
  [{ phase: 'ended' }, true, 'Left round 2 to wait for the answer.'],
  [{ phase: 'ended' }, false, 'Left round 2 without an outcome.'],
  [{ phase: 'failed', summary: 'Log.\nNo key.' }, false, 'Failed in round 2: No key.'],
])('the ending of %j, with an open question: %s', (round, asked, sentence) => {
  expect(endingOf({ number: 2, ...round }, asked)).toBe(sentence);
});
