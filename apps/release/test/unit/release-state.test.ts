import { JobState, JobStatus, Result } from '#contracts/dispatcher/v1/job';
import { Release } from '#contracts/release/v1/release';
import {
  actionsOf,
  advanced,
  judgedByAgent,
  progressOf,
} from '../../src/releases/release-state.js';
import { messageOf } from '../../src/releases/release-text.js';
import { versionAfter } from '../../src/releases/release-validation.js';
import { stepOfStatus } from '../../src/releases/step-jobs.js';

const MINUTE = 60_000;
const step = (kind, state, minute = 0) => {
  const time = new Date(minute * MINUTE);
  return { kind, state, startTime: state === 'queued' ? undefined : time, endTime: time };
};
const deployed = step('deploy', 'succeeded');
const smoke = (minute, state = 'succeeded') => step('smoke', state, minute);
const soak = { smokeCommand: 'smoke', soakSeconds: 600 };
const undo = { rollbackCommand: 'undo' };
const bad = { verdict: { good: false } };

const release = (delivery, steps, facts = {}) =>
  Release.create({ commit: 'c', delivery: { method: 'command', ...delivery }, steps, ...facts });

// prettier-ignore
it.each([
  ['no delivery', release({ method: 'none' }, []), 0, { state: 'released' }],
  ['no commit yet', release({}, [], { commit: '' }), 0, { state: 'deploying' }],
  ['a new release', release({}, []), 0, { state: 'deploying', begin: 'deploy' }],
  ['a long queue', release({}, [step('deploy', 'queued')]), 99, { state: 'deploying' }],
  ['a running deploy', release({}, [step('deploy', 'running')]), 1, { state: 'deploying', until: 32 * MINUTE }],
  ['an overdue deploy', release({}, [step('deploy', 'running')]), 32, { state: 'unsettled' }],
  ['a lost deploy', release({}, [step('deploy', 'unknown')]), 1, { state: 'unsettled' }],
  ['a failed deploy', release(soak, [step('deploy', 'failed')]), 1, { state: 'judging' }],
  ['nothing to gather', release({}, [deployed]), 0, { state: 'judging' }],
  ['a soak alone', release({ soakSeconds: 600 }, [deployed]), 1, { state: 'soaking', until: 10 * MINUTE }],
  ['a smoke check alone', release({ smokeCommand: 's' }, [deployed, smoke(0)]), 0, { state: 'judging' }],
  ['the first smoke check', release(soak, [deployed]), 0, { state: 'soaking', begin: 'smoke' }],
  ['between smoke checks', release(soak, [deployed, smoke(2)]), 2, { state: 'soaking', until: 3 * MINUTE }],
  ['a soak that nothing saw end', release(soak, [deployed, smoke(2)]), 50, { state: 'soaking', begin: 'smoke' }],
  ['the last smoke check', release(soak, [deployed, smoke(10)]), 10, { state: 'judging' }],
  ['a failed smoke check', release(soak, [deployed, smoke(2, 'failed')]), 2, { state: 'judging' }],
  ['a good verdict', release(undo, [deployed], { verdict: { good: true } }), 0, { state: 'released' }],
  ['a bad verdict', release(undo, [deployed], bad), 0, { state: 'rolling_back', begin: 'rollback' }],
  ['a failed rollback', release(undo, [deployed, step('rollback', 'failed')], bad), 0, { state: 'unsettled' }],
  ['a rollback', release(undo, [deployed, step('rollback', 'succeeded')], bad), 0, { state: 'reverting' }],
  ['no rollback command', release({}, [deployed], bad), 0, { state: 'reverting' }],
  ['a landed revert', release({}, [deployed], { ...bad, revertCommit: 'r' }), 0, { state: 'reverted' }],
])('has the right state given %s', (_name, given, minute, expected) => {
  expect(progressOf(given, minute * MINUTE)).toEqual(expected);
});

it("begins one deploy however often it is advanced, and only watches the forge's", () => {
  const twice = (given) => advanced(advanced(given, 0, 'one'), 0, 'two');
  const byCommand = twice(release({ deployCommand: 'ship' }, []));
  expect(byCommand.steps).toMatchObject([{ id: 'one', command: 'ship', state: 'queued' }]);
  expect(actionsOf(byCommand)).toEqual(['settle']);
  const byForge = twice(release({ method: 'forge', deployCommand: 'ship' }, []));
  expect(byForge.steps).toMatchObject([{ command: '', state: 'running' }]);
});

it.each([
  ['an approval', {}, 'agent', deployed, true],
  ['a rejection', { verdict: 'reject' }, 'agent', deployed, false],
  ['an approval of a failed deploy', {}, 'agent', step('deploy', 'failed'), false],
  ["a round on the card's earlier work", { commit: 'old' }, 'agent', deployed, undefined],
  ['a round on another card', { card: 'C-2' }, 'agent', deployed, undefined],
  ['a round where a person is to judge', {}, 'person', deployed, undefined],
])("applies an agent's verdict given %s", (_name, round, judge, deploy, good) => {
  const cards = [{ card: 'C-1', judgedCommit: 'new' }];
  const judging = release({ judge }, [deploy], { state: 'judging', cards });
  const record = { card: 'C-1', commit: 'new', verdict: 'approve', ...round };
  expect(judgedByAgent(judging, record).verdict?.good).toBe(good);
});

it.each([
  [undefined, 'v1'],
  ['1.4.9', '1.4.10'],
  ['2030.01-beta', '2030.02-beta'],
])('follows the version %s with %s', (last, next) => expect(versionAfter(last)).toBe(next));

it('leaves a deploy that was refused a host to a person, and names the host', () => {
  const outcome = { result: Result.FAILED, hostRefused: true, summary: 'Refused example.com.' };
  const ended = stepOfStatus(JobStatus.create({ state: JobState.ENDED, outcome }));
  const refused = release({}, [{ kind: 'deploy', ...ended }]);
  const { state } = progressOf(refused, 0);
  expect(messageOf({ ...refused, state })).toMatch(/settles it.* Refused example\.com\.$/);
});
