import { join } from 'node:path';
import { createRepository, eventually, startInstallation } from '#testing';

let yard, git;
beforeAll(async () => {
  yard = await startInstallation();
  git = await createRepository(join(yard.folder, 'repo'));
  const agent = `case $YARDMASTER_ROUND_KIND in work) echo line >> "$YARDMASTER_CARD" ;; esac`;
  await yard.cli(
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
afterAll(() => yard.close());

const shows = (card, expected) =>
  eventually(async () => expect(await yard.cli('card', 'show', card)).toMatchObject(expected));
const add = async () =>
  (await yard.cli('card', 'add', 'C', 'Write', '--column', 'in_progress')).key;

test('Feedback goes on from the old head under a new pull request, which Merge lands', async () => {
  const card = await add();
  await shows(card, { column: 'finished' });
  await yard.cli('card', 'feedback', card, 'Once more');
  await shows(card, { column: 'finished', pullRequest: { number: 2, checksState: 'passed' } });
  await yard.cli('card', 'merge', card);

  await shows(card, { column: 'completed', receipts: [{ pullRequest: 2, approvers: ['admin'] }] });
  expect(await git.run(['show', `main:${card}`])).toBe('line\nline');
  expect(await yard.cli('card', 'checks', card)).toMatchObject([
    { state: 'merged' },
    { state: 'closed', replacedBy: 2 },
  ]);
});

test('Accept asks about an open pull request, and can leave it unmerged', async () => {
  const card = await add();
  await shows(card, { column: 'finished' });
  expect(await yard.cli('card', 'park', card, 'the lawyers')).toMatchObject({
    parking: { reason: 'person' },
  });
  await expect(yard.cli('card', 'accept', card)).rejects.toThrow(/merge/);
  expect(await yard.cli('card', 'accept', card, '--no-merge')).toMatchObject({
    column: 'completed',
  });
  expect(await git.run(['ls-tree', '--name-only', 'main'])).not.toContain(card);
});

test('Plan runs the planner on a card that then leaves the board', async () => {
  const { key } = await yard.cli('project', 'plan', 'C', 'A shop');
  await shows(key, { archived: true, rounds: [{ agent: 'planner', phase: 'finished' }] });
});
