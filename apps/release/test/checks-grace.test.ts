import { startGitHub } from '#testing';
import { openReleaseYard } from './release-yard.js';

let release, github;
beforeAll(async () => {
  github = await startGitHub();
  release = await openReleaseYard({
    YARDMASTER_RELEASE_POLL_MS: '600000',
    YARDMASTER_RELEASE_CHECKS_GRACE_MS: '60000',
  });
});
afterAll(async () => {
  await release.yard.close();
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
    release.yard.query(`
      UPDATE release.pull_requests SET ready_time = now() - interval '58 s';
      UPDATE release.repositories SET woken = true`),
  );
  await card.shows({ checksState: 'passed' });
});
