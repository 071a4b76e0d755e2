import { JobState } from '#contracts/dispatcher/v1/job';
import { startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseTestbed({
    YARDMASTER_RELEASE_POLL_MS: '600000',
    YARDMASTER_RELEASE_CHECKS_GRACE_MS: '60000',
  });
});
afterAll(async () => {
  await release.testbed.close();
  await github.close();
});

async function passedOnGitHub(expectedChecks) {
  const project = await release.project({ check: '', github });
  await project.setForge({ expectedChecks });
  const card = project.card();
  const commit = await card.work({ a: '1' }, { ready: false });
  project.hub.check(commit, { name: 'ci', conclusion: 'success' });
  await card.tell({ ready: true });
  return card;
}

it('gives no grace once the checks that an owner has named have passed', async () => {
  const card = await passedOnGitHub(['ci']);
  await card.shows({ state: 'open', checksState: 'passed' });
});

it('sees the end of the grace without a poll or a webhook', async () => {
  const card = await passedOnGitHub([]);
  await card.shows({ checks: [{ name: 'Any that are yet to start' }, { name: 'ci' }] });
  await release.whileDown(() =>
    release.testbed.query(`
      UPDATE release.pull_requests SET ready_time = now() - interval '58 s';
      UPDATE release.repositories SET woken = true`),
  );
  await card.shows({ checksState: 'passed' });
});

it('comes back to a conflict that arose while the pull requests outside the train were deferred', async () => {
  const project = await release.project({ check: '' });
  const [first, second] = [project.card(), project.card()];
  await first.work({ a: '1' });
  await second.work({ b: '1' });
  for (const [card, file] of [
    [first, 'a'],
    [second, 'b'],
  ]) {
    await project.push('main', { [file]: 'theirs' });
    await first.tell({});
    await card.shows({ conflicts: [file] });
  }
});

it("asks why the leader's check cannot start as soon as the dispatcher has queued it", async () => {
  const card = (await release.project()).card();
  await card.work({ a: '1' });
  await card.wantMerge();
  const job = await card.nextJob();
  const leads = 'SELECT FROM release.pull_requests WHERE card = $1 AND leads_train';
  await until(async () => (await release.testbed.query(leads, [card.key])).length);

  const wait = { reason: 'tag', message: 'No runner has the tag gpu; start one.' };
  release.peers.waits.set(job.id, wait);
  await card.report(job, { state: JobState.QUEUED });
  await card.shows({ problem: wait.message });
});
