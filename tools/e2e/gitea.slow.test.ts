import { jest } from '@jest/globals';
import { eventually, startGitea, startInstallation, until } from '#testing';

// On Arm, Gitea runs in an emulator.
jest.setTimeout(600_000);
const PATIENCE_MS = 90_000;
const SHOP = '/repos/owner/shop';

let gitea, installation;

beforeAll(async () => {
  gitea = await startGitea();
  // Polling is too slow to matter here, so only webhooks report changes on the forge.
  installation = await startInstallation({
    env: { YARDMASTER_RELEASE_POLL_MS: '600000', YARDMASTER_RELEASE_CHECKS_GRACE_MS: '1' },
  });
});
afterAll(async () => {
  await gitea?.close();
  await installation?.close();
});

it('takes a card through a failed check to its merge on a real Gitea', async () => {
  const owner = gitea.as('owner');
  await owner('POST', '/user/repos', {
    name: 'shop',
    private: true,
    auto_init: true,
    default_branch: 'main',
  });
  await gitea.addUser('yardmaster');
  await owner('PUT', `${SHOP}/collaborators/yardmaster`, { permission: 'write' });

  const agent = `case $(cat) in *'expected hello'*) echo hello ;; *) echo helo ;; esac > greeting`;
  const created = await installation.raw(
    [
      ...['project', 'create', 'G', '--repo', `${gitea.url}/owner/shop.git`, '--forge', 'gitea'],
      ...['--token-file', '-', '--auto-merge', '--agent-command', agent],
    ],
    { input: await gitea.token('yardmaster', ['write:repository']) },
  );
  expect(created.stderr).toBe('');
  await installation.cli('forge', 'set', 'G', '--expect', 'test', '--merge-method', 'squash');
  const { webhook } = await installation.cli('forge', 'show', 'G');
  await owner('POST', `${SHOP}/hooks`, {
    type: 'gitea',
    active: true,
    events: ['push', 'pull_request', 'status'],
    config: { ...webhook, content_type: 'json' },
  });

  const pullWhere = (holds) =>
    until(async () => (await owner('GET', `${SHOP}/pulls?state=all`)).find(holds), PATIENCE_MS);
  const report = ({ head }, state, description?) =>
    owner('POST', `${SHOP}/statuses/${head.sha}`, { context: 'test', state, description });

  await installation.cli('card', 'add', 'G', 'Greet the visitor');
  await installation.cli('card', 'run', 'G-1');
  const first = await pullWhere(({ draft }) => !draft);
  expect(first.body).toContain('/projects/G/cards/G-1');
  await report(first, 'failure', 'expected hello, got helo');
  await report(await pullWhere(({ head }) => head.sha !== first.head.sha), 'success');

  const merged = await pullWhere(({ merged }) => merged);
  expect(merged.number).toBe(first.number);
  expect(atob((await owner('GET', `${SHOP}/contents/greeting`)).content)).toBe('hello\n');
  await eventually(
    async () => expect(await owner('GET', `${SHOP}/branches`)).toMatchObject([{ name: 'main' }]),
    PATIENCE_MS,
  );
  const { receipts } = await until(async () => {
    const card = await installation.cli('card', 'show', 'G-1');
    return card.column === 'completed' && card;
  });
  expect(receipts).toMatchObject([{ mergedCommit: merged.merge_commit_sha }]);
});
