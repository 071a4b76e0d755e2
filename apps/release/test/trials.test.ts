import { topics } from '#bus';
import { JobState, Result } from '#contracts/dispatcher/v1/job';
import { TrialServiceDefinition } from '#contracts/release/v1/trial';
import { eventually, person, until } from '#testing';
import { refused } from './refusals.js';
import { openReleaseTestbed } from './release-testbed.js';

let release, trials, project;
beforeAll(async () => {
  release = await openReleaseTestbed();
  trials = release.testbed.client(TrialServiceDefinition, person('owner', 'PA'));
  ({ key: project } = await release.project({ check: 'as the last event had it' }));
});
afterAll(() => release.testbed.close());

const wanted = () => release.wanted.get(`trial/${project}-TRIAL`)?.jobs ?? [];
const report = ({ id }, status) =>
  release.testbed.publish(topics.jobStatus, { id, project, owner: 'trial', ...status });
const shows = ({ id }, facts) =>
  eventually(async () => expect(await trials.getTrial({ project, id })).toMatchObject(facts));

function start(settings = {}) {
  release.peers.projects.set(project, {
    setupCommand: 'make',
    checkCommand: 'make test',
    ...settings,
  });
  return trials.startTrial({ project });
}

it("runs the project's present commands once, and says what it waits for", async () => {
  await expect(trials.getTrial({ project })).rejects.toMatchObject({ reason: 'NO_TRIAL' });
  const [trial, twin] = await Promise.all([start({ tags: ['gpu'] }), start({ tags: ['gpu'] })]);
  expect(twin.id).toBe(trial.id);
  expect(await until(() => wanted()[0])).toMatchObject({
    id: trial.id,
    card: trial.card,
    tags: [{ name: 'gpu', source: 'the project' }],
    check: { trial: true, commit: '', setupCommand: 'make', command: 'make test' },
  });
  release.peers.waits.set(trial.id, { reason: 'tag', message: 'No runner has the tag gpu.' });
  await shows({ id: '' }, { state: 'queued', waiting: 'No runner has the tag gpu.' });
  await report(trial, { state: JobState.RUNNING });
  await shows(trial, { state: 'running', waiting: '' });

  const outcome = { result: Result.SUCCEEDED, findings: { commit: 'abc' } };
  await release.whileDown(() => report(trial, { state: JobState.ENDED, outcome }));
  await shows(trial, { state: 'passed', commit: 'abc', findings: [] });
  await until(() => wanted().length === 0);
});

it('is stopped by an owner, or by one with other commands, and hears no more', async () => {
  const first = await start();
  const second = await start({ checkCommand: 'make check' });
  await until(() => wanted().length === 1 && wanted()[0].id === second.id);
  await shows(first, { state: 'error', findings: [expect.stringContaining('newer settings')] });
  expect((await trials.stopTrial({ project, id: first.id })).id).toBe(first.id);
  await shows(second, { state: 'queued' });

  expect((await trials.stopTrial({ project })).state).toBe('error');
  await until(() => wanted().length === 0);
});

it('is replaced by one with another environment, and names a refused host', async () => {
  const environment = { installCommand: 'npm ci' };
  const first = await start({ environment });
  expect(await start({ environment })).toMatchObject({ id: first.id, installCommand: 'npm ci' });
  const second = await start({ environment: { ...environment, allowedHosts: ['a.example'] } });
  await shows(first, { state: 'error' });
  await report(second, { state: JobState.ENDED, ...refused('b.example') });
  await shows(second, {
    state: 'failed',
    refusedHosts: [{ entry: 'b.example' }],
    findings: [expect.stringMatching(/refused b\.example; an owner allows/)],
  });
});

const red = { result: Result.REJECTED, summary: 'The command exited with 2.' };
const green = { result: Result.SUCCEEDED };

it.each([
  ['a red check', red, {}, 'failed', [/^The check is already red on main \(.*exited with 2\)/]],
  [
    'a set-up that misses a hidden tool',
    red,
    { setupFailed: true, hiddenTools: [{ name: 'uv', path: '/home/ci/tools/uv' }] },
    'failed',
    [/^The set-up command fails on main/, /hides it; add \/home\/ci\/tools to "readable"/],
  ],
  [
    'an install that fails',
    { ...red, summary: 'The install exited with 1.' },
    { environmentFailed: true },
    'failed',
    [/^No card could start on main.*The install exited with 1\.$/],
  ],
  [
    'leftovers and a lacking checkout',
    green,
    { leftovers: ['.pnpm-store/'], leftoverCount: 8199, checkoutProblems: ['No submodule.'] },
    'passed',
    [/^No submodule\.$/, /8,199 files that git does not ignore \(\.pnpm-store\/\).*\.gitignore/],
  ],
  [
    'a job that could not be run',
    { result: Result.FAILED, summary: 'The disk is full; free some space.' },
    undefined,
    'error',
    [/could not be run\. The disk is full/],
  ],
])('reports %s', async (...[, outcome, findings, state, sentences]) => {
  const trial = await start();
  await report(trial, { state: JobState.ENDED, outcome: { ...outcome, findings } });
  await shows(trial, { state, findings: sentences.map((each) => expect.stringMatching(each)) });
});

it('passes without a check command but says so, and keeps only the latest five', async () => {
  const trial = await start({ checkCommand: ' ' });
  await report(trial, { state: JobState.ENDED, outcome: green });
  await shows(trial, { state: 'passed', findings: [expect.stringContaining('no check command')] });
  expect(await release.testbed.query('SELECT FROM release.trials')).toHaveLength(5);
});
