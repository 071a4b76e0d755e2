import { openReleaseTestbed } from './release-testbed.js';
import { refused } from './refusals.js';

let release;
beforeAll(async () => (release = await openReleaseTestbed()));
afterAll(() => release.testbed.close());

it('holds a check that was refused a host until the hosts change, and rechecks on request', async () => {
  const project = await release.project();
  const card = project.card();
  await card.work({ a: '1' });
  await card.report(await card.nextJob(), refused('example.com'));
  await card.shows({
    ...{ checksState: 'pending', hostRefused: true, baseCheck: undefined },
    problem: expect.stringMatching(/refused example\.com; an owner allows/),
    checks: [{ hostRefused: true, refusedHosts: [{ entry: 'example.com' }] }],
  });

  await project.configure('true', '', { allowedHosts: ['example.com'] });
  await card.shows({ hostRefused: false, problem: undefined, checks: [{ state: 'queued' }] });
  await card.runCheck();
  await card.shows({ checksState: 'passed' });

  await card.tell({ rechecks: 1 });
  await card.shows({ seenRechecks: 1, checksState: 'pending', checks: [{ state: 'queued' }] });
});

it('says that the base fails too, and brings the card up to date once it is mended', async () => {
  const project = await release.project({ check: '! grep red state', files: { state: 'red' } });
  const card = project.card();
  const commit = await card.work({ a: '1' });
  await card.runCheck();
  await card.shows({ checksState: 'failed', baseCheck: { state: 'pending' } });
  expect(await project.baseChecks.runCheck()).toBe(await project.base());
  await card.shows({ baseCheck: { state: 'failed', check: { outputTail: 'red' } } });

  await project.push('main', { state: 'green' });
  await project.baseChecks.runCheck();
  expect(await card.runCheck()).not.toBe(commit);
  await card.shows({ checksState: 'passed', judgedCommit: commit, baseCheck: undefined });
});
