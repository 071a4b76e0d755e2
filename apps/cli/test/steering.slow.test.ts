import { join } from 'node:path';
import { createRepository, eventually, startInstallation } from '#testing';

let installation, git;
beforeAll(async () => {
  installation = await startInstallation();
  git = await createRepository(join(installation.folder, 'repo'));
  const agent = `case $YARDMASTER_ROUND_KIND in work) echo line >> "$YARDMASTER_CARD" ;; esac`;
  await installation.cli(
    'project',
    'create',
    'C',
    '--repo',
    'repo',
    '--agent-command',
    agent,
    '--check',
    'true',
  );
});
afterAll(() => installation.close());

const shows = (card, expected) =>
  eventually(async () =>
    expect(await installation.cli('card', 'show', card)).toMatchObject(expected),
  );
const add = async () =>
  (await installation.cli('card', 'add', 'C', 'Write', '--column', 'in_progress')).key;

test('Feedback goes on from the old head under a new pull request, which Merge lands', async () => {
  const card = await add();
  await shows(card, { column: 'finished' });
  await installation.cli('card', 'feedback', card, 'Once more');
  await shows(card, { column: 'finished', pullRequest: { number: 2, checksState: 'passed' } });
  await installation.cli('card', 'merge', card);

  await shows(card, { column: 'completed', receipts: [{ pullRequest: 2, approvers: ['admin'] }] });
  expect(await git.run(['show', `main:${card}`])).toBe('line\nline');
  expect(await installation.cli('card', 'checks', card)).toMatchObject([
    { state: 'merged' },
    { state: 'closed', replacedBy: 2 },
  ]);
});

test('Accept asks about an open pull request, and can leave it unmerged', async () => {
  const card = await add();
  await shows(card, { column: 'finished' });
  expect(await installation.cli('card', 'park', card, 'the lawyers')).toMatchObject({
    parking: { reason: 'person' },
  });
  await expect(installation.cli('card', 'accept', card)).rejects.toThrow(/merge/);
  expect(await installation.cli('card', 'accept', card, '--no-merge')).toMatchObject({
    column: 'completed',
  });
  expect(await git.run(['ls-tree', '--name-only', 'main'])).not.toContain(card);
});

test('Plan runs the planner on a card that then leaves the board', async () => {
  const { key } = await installation.cli('project', 'plan', 'C', 'A shop');
  await shows(key, { archived: true, rounds: [{ agent: 'planner', phase: 'finished' }] });
});
