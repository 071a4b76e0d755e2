import { join } from 'node:path';
import {
  bash,
  boardTool,
  createRepository,
  eventually,
  finishing,
  provideClaude,
  startInstallation,
  startScriptedModel,
} from '#testing';

let model, installation;
beforeAll(async () => {
  model = await startScriptedModel();
  installation = await startInstallation({ env: model.env });
  await provideClaude(installation.home);
}, 600_000);
afterAll(async () => {
  await installation.close();
  await model.stop();
});

it('has Claude Code take a card through a failing check and a fix round to its merge', async () => {
  const git = await createRepository(join(installation.folder, 'repo'), { branch: 'trunk' });
  const check =
    'echo "checking $(git rev-parse HEAD)"; test ! -e answer || test "$(cat answer)" = 42 || { echo off by one; exit 1; }';
  await installation.cli(
    'project',
    'create',
    'C',
    '--repo',
    'repo',
    '--check',
    check,
    '--auto-merge',
  );
  await installation.cli('card', 'add', 'C', 'Answer the question');
  model.play(
    boardTool('read_card'),
    bash('echo 41 > answer && git add answer && git commit -m "Write the answer"'),
    boardTool('comment', { text: 'I went by memory.' }),
    ...finishing('Wrote the answer.'),
    (conversation) => bash(conversation.includes('off by one') ? 'echo 42 > answer' : 'false'),
    boardTool('finish', { summary: 'Too early.' }),
    ...finishing('Corrected it.'),
  );
  await installation.cli('card', 'run', 'C-1');

  const show = () => installation.card('C-1');
  await eventually(
    async () => expect(await show()).toMatchObject({ column: 'completed' }),
    120_000,
  );
  expect((await show()).rounds).toMatchObject([
    { program: 'claude', cause: 'playbook', phase: 'finished', summary: 'Wrote the answer.' },
    { program: 'claude', cause: 'fix', phase: 'finished', costUsd: expect.any(Number) },
  ]);
  expect(model.conversations.at(-1)).toContain('uncommitted changes to answer');
  const [{ checks }] = await installation.cli('card', 'checks', 'C-1');
  expect(checks).toMatchObject([
    { state: 'passed', commit: await git.run(['rev-parse', 'trunk']) },
    { state: 'failed' },
  ]);
  expect(await git.run(['show', 'trunk:answer'])).toBe('42');
  expect(await git.run(['status', '--porcelain'])).toBe('');
  expect(await installation.cli('card', 'history', 'C-1')).toContainEqual(
    expect.objectContaining({
      text: 'I went by memory.',
      author: { kind: 'agent', name: 'developer' },
    }),
  );
}, 180_000);
