import { join } from 'node:path';
import { createRepository, eventually, startInstallation, until } from '#testing';
import { complete, onTerminal } from './shells.js';

let yard;
beforeAll(async () => (yard = await startInstallation({ args: ['--disposable'] })));
afterAll(() => yard.close());

/** A new project on a new repository, with one card that has been run. */
async function runCard(project, ...options) {
  const git = await createRepository(join(yard.folder, project));
  await yard.cli('project', 'create', project, '--repo', project, ...options);
  const { key } = await yard.cli('card', 'add', project, 'Greet');
  await yard.cli('card', 'run', key);
  return { key, git, show: () => yard.cli('card', 'show', key) };
}
const log = async (...args) => (await yard.raw(['card', 'log', ...args])).stdout;

test('a card goes through a command agent and its check to the merge', async () => {
  const agent = String.raw`printf '\033[32mwriting\033[0m \007\n'; echo "$YARDMASTER_CARD" > hello`;
  const options = ['--agent-command', agent, '--check', 'test -s hello', '--auto-merge'];
  const { key, git, show } = await runCard('M', ...options);

  expect(await log(key, '--follow')).toMatch(/Round 1[^]*writing \\u0007/);

  await eventually(async () => expect((await show()).column).toBe('completed'));
  expect(await git.run(['show', 'main:hello'])).toBe(key);
  expect((await show()).rounds).toMatchObject([{ phase: 'finished' }]);
  expect(await yard.raw(['card', 'diff', key])).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining(`+${key}`),
  });
  expect(await yard.cli('card', 'checks', key)).toMatchObject([
    { state: 'merged', checksState: 'passed' },
  ]);
  expect(await yard.cli('card', 'log', key, '--round', '1')).toContainEqual(
    expect.objectContaining({ round: 1, output: expect.stringContaining('writing') }),
  );
});

test('the board is coloured only on a terminal, and a title gives it no orders', async () => {
  const title = `\u202eRed ${'and a long title '.repeat(6)}ends here`;
  const { key } = await yard.cli('card', 'add', 'M', title);

  const [piped, coloured, plain, watched] = await Promise.all([
    yard.raw(['board', 'M']),
    onTerminal(yard, 60, 'board M'),
    onTerminal(yard, 60, 'board M', { NO_COLOR: '1' }),
    yard.raw(['card', 'watch', key, '--wait']),
  ]);

  expect(piped.stdout).toMatch(/To Do \(1\).*\n {2}M-2 .*Red and.*ends here\n[^]*Completed \(1\)/);
  expect(coloured).toContain('\u001b[1mTo Do (1)');
  expect(coloured).not.toContain('\u202e');
  expect(piped.stdout + plain).not.toContain('\u001b');
  expect(plain).not.toMatch(/.{61}/);
  expect(watched).toMatchObject({ exitCode: 2, stdout: expect.stringMatching(/needs a person/) });
});

// On a busy machine the server may take longer than a shell is kept waiting.
test.each([
  ['card show m', 'M-2 M-1'],
  ['card move M-1 in', 'inbox in_progress'],
])('"%s" is completed from the server', async (line, offered) => {
  await eventually(async () =>
    expect(await complete(yard, 'bash', `yardmaster ${line}`)).toBe(offered),
  );
});

test('a card whose agent is not installed says how to install it', async () => {
  const { show } = await runCard('A');

  await eventually(async () => {
    expect((await show()).waiting.message).toContain('yardmaster agent install claude');
  });
});

test('a set-up command that fails is named on the card, with its output in the log', async () => {
  const { key, show } = await runCard(
    'S',
    '--agent-command',
    'true',
    '--setup',
    'echo $((6*7)); exit 3',
  );

  const round = await until(async () =>
    (await show()).rounds.find(({ phase }) => phase === 'failed'),
  );

  expect(round.summary).toMatch(/set-up command/);
  expect(await log(key)).toContain('42');
  await yard.cli('card', 'stop', key);
});
