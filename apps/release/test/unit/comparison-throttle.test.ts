import { jest } from '@jest/globals';
import { ComparisonThrottle } from '../../src/reconciler/comparison-throttle.js';

afterEach(() => jest.restoreAllMocks());

/** An open pull request that was last compared with an earlier base. */
const workOf = (number, change = {}, pull = {}) => ({
  change: { commit: `h${number}`, ready: true, order: '', isRevert: false, ...change },
  pull: {
    ...{ number, state: 'open', branch: `card/${number}`, baseBranch: 'main', baseCommit: 'old' },
    ...{ head: `h${number}`, seenCommit: `h${number}`, judgedCommit: `h${number}` },
    ...{ conflicts: [], leadsTrain: false, ...pull },
  },
  trunk: change.baseBranch ?? 'main',
  checks: [],
});

/** Returns what is deferred at each of these times, when the base has always just moved. */
async function deferredAt(times, works, { merged = '' } = {}) {
  const throttle = new ComparisonThrottle();
  const mirror = { git: { run: async () => merged } };
  const context = { repository: { baseBranch: 'main' }, timing: { pollMs: 30_000 }, mirror };
  const heads = works.map(({ pull: { number } }) => [`card/${number}`, `h${number}`]);
  const answers = [];
  for (const time of times) {
    jest.spyOn(Date, 'now').mockReturnValue(time);
    const tips = new Map([...heads, ['main', `at ${time}`]]);
    const { deferred, requeueMs } = await throttle.choose(works, tips, context);
    answers.push({ numbers: [...deferred].map(({ pull }) => pull.number), requeueMs });
  }
  return answers;
}

it.each([
  [2, 2000],
  [500, 30_000],
])('compares %d outside the train at once, and again after %d ms', async (count, cooldownMs) => {
  const works = Array.from({ length: count }, (_, number) => workOf(number));
  expect(await deferredAt([0, cooldownMs - 1, cooldownMs], works)).toEqual([
    { numbers: [] },
    { numbers: [...works.keys()], requeueMs: 1 },
    { numbers: [] },
  ]);
});

it.each([
  ['is near the head of the train', { mergeCommit: 'h2' }, {}],
  ['has been given another base', { baseBranch: 'stable' }, {}],
  ['is a revert', { isRevert: true }, { conflicts: ['a'] }],
  ['has been pushed to', {}, { head: 'earlier' }],
  ['has a commit that is yet to be seen', { commit: 'later' }, {}],
  ['is leaving draft', {}, { state: 'draft' }],
  [
    'has a blocking problem, which may be gone',
    {},
    { blockingProblem: 'The repository cannot be read.' },
  ],
  ['the forge was asked to merge', {}, { askedTime: new Date() }],
  ['the base contains', {}, {}, 'h2'],
])('does not defer one that %s', async (...[, change, pull, merged]) => {
  const [, during] = await deferredAt([0, 1], [workOf(1), workOf(2, change, pull)], { merged });
  expect(during.numbers).toEqual([1]);
});
