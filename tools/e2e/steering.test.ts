import { execa } from 'execa';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureProgram } from '#embedded';
import { packagePath } from '#installation';
import {
  bash,
  createRepository,
  finishing,
  provideClaude,
  startInstallation,
  startScriptedModel,
  until,
} from '#testing';

const PATIENCE_MS = 90_000;

let model, installation, git;
beforeAll(async () => {
  model = await startScriptedModel();
  installation = await startInstallation({ env: model.env });
  await provideClaude(installation.home);
  git = await createRepository(join(installation.folder, 'repo'));
  await installation.cli('project', 'create', 'C', '--repo', 'repo');
}, 600_000);
afterAll(async () => {
  await installation.close();
  await model.stop();
});

const cardWhen = (key, holds) =>
  until(async () => {
    const card = await installation.card(key);
    return holds(card) && card;
  }, PATIENCE_MS);

async function asked(key, text) {
  const card = await cardWhen(key, ({ questions }) => questions.at(-1)?.text.includes(text));
  expect(card.round.phase).toBe('waiting');
  return card.questions.at(-1);
}

it('lets a person answer, deny, write and allow, through a killed runner', async () => {
  await installation.cli('project', 'set', 'C', '--ask-first');
  await installation.cli('card', 'add', 'C', 'Paint the shed');
  const options = ['Red', 'Green'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
  const worktree = join(installation.home, 'runner/projects/C/worktrees/C-1');
  model.play(
    { tool: 'AskUserQuestion', input: { questions } },
    bash('touch fence'),
    { tool: 'Write', input: { file_path: join(worktree, 'shed'), content: 'teal\n' } },
    bash(
      'echo twice > coats; until test -e go; do sleep 0.1; done; rm go; git add -A; git commit -qm Paint',
    ),
    ...finishing('Painted it.'),
  );
  await installation.cli('card', 'run', 'C-1');

  expect(await asked('C-1', 'Which colour?')).toMatchObject({ options: ['Red', 'Green'] });
  const following = installation.raw(['card', 'log', 'C-1', '--follow']);
  let log = '';
  following.stdout.on('data', (piece) => (log += piece));
  await installation.cli('card', 'answer', 'C-1', 'Teal, please');

  const fence = await asked('C-1', 'touch fence');
  expect(model.conversations.at(-1)).toContain('Teal, please');
  await installation.cli('card', 'deny', 'C-1', 'The fence is not ours.');

  await asked('C-1', '+ teal');
  expect(model.conversations.at(-1)).toContain('The fence is not ours.');
  await expect(installation.cli('card', 'allow', 'C-1', '--question', fence.id)).rejects.toThrow(
    /already/,
  );
  await installation.cli('card', 'allow', 'C-1');

  await asked('C-1', 'echo twice');
  await installation.cli('card', 'comment', 'C-1', 'Give it two coats.');
  const { processes } = await installation.cli('status');
  process.kill(processes.find(({ name }) => name === 'runner').pid, 'SIGKILL');
  await installation.cli('card', 'allow', 'C-1');
  await until(() => log.includes('Give it two coats.'), PATIENCE_MS);
  await writeFile(join(worktree, 'go'), '');

  const card = await cardWhen('C-1', ({ column }) => column === 'finished');
  expect(card.rounds).toMatchObject([{ phase: 'finished', summary: 'Painted it.' }]);
  expect(card.questions.map(({ allowed }) => allowed)).toEqual([undefined, false, true, true]);
  const files = await git.run(['diff', '--name-only', 'HEAD', card.branch]);
  expect(files.split('\n')).toEqual(['coats', 'shed']);
  expect(model.conversations.at(-2)).toContain('Give it two coats.');
  await following;
  for (const line of ['Denied: touch fence', '+ teal', 'Allowed: echo']) {
    expect(log).toContain(line);
  }
}, 400_000);

it('waits for a command in the background, and takes a message from an operator who has attached', async () => {
  await installation.cli('project', 'set', 'C', '--no-ask-first');
  const { key } = await installation.cli('card', 'add', 'C', 'Let it dry');
  const command = 'until test -e dry; do sleep 0.1; done';
  model.play(
    { tool: 'Bash', input: { command, run_in_background: true } },
    { say: 'It is drying.' },
    { say: 'I will mind it.' },
    bash('git add -A; git commit -qm Dry'),
    ...finishing('It is dry.'),
    { say: 'Done.' },
  );
  await installation.cli('card', 'run', key);
  await cardWhen(key, ({ round }) => round?.phase === 'background');
  await expect(installation.cli('runner', 'attach', 'C-9')).rejects.toThrow(
    /No agent is at work on C-9/,
  );

  // A tmux server of the test's own is the operator's terminal.
  const { path } = await ensureProgram('tmux');
  const terminal = (...args) =>
    execa(path, ['-S', 'terminal.sock', '-f', '/dev/null', ...args], {
      cwd: installation.folder,
      env: installation.env,
      extendEnv: false,
    });
  const shows = (text) =>
    until(async () => (await terminal('capture-pane', '-p')).stdout.includes(text), PATIENCE_MS);
  const attach = [process.execPath, packagePath('bin/yardmaster.js'), 'runner', 'attach', key];
  await terminal('new-session', '-d', ...attach);
  await shows('It is drying.');
  await terminal('send-keys', 'Mind the cat.', 'Enter');
  await shows('I will mind it.');
  expect(model.conversations.at(-1)).toContain('Mind the cat.');

  await writeFile(join(installation.home, 'runner/projects/C/worktrees', key, 'dry'), '');
  const { rounds } = await cardWhen(key, ({ column }) => column === 'finished');
  expect(rounds).toMatchObject([{ summary: 'It is dry.' }]);
  const { stdout: log } = await installation.raw(['card', 'log', key]);
  expect(log).toContain('Mind the cat.');
  expect(log).not.toContain('without an outcome');
}, 400_000);
