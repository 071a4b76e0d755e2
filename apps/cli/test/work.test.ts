import { join } from 'node:path';
import { createRepository, eventually, startInstallation, until } from '#testing';
import { complete, onTerminal } from './shells.js';

let installation;
beforeAll(async () => (installation = await startInstallation({ args: ['--disposable'] })));
afterAll(() => installation.close());

/** A new project on a new repository, with one card that has been run. */
async function runCard(project, ...options) {
  const git = await createRepository(join(installation.folder, project));
  await installation.cli('project', 'create', project, '--repo', project, ...options);
  const { key } = await installation.cli('card', 'add', project, 'Greet');
  await installation.cli('card', 'run', key);
  return { key, git, show: () => installation.cli('card', 'show', key) };
}
const log = async (...args) => (await installation.raw(['card', 'log', ...args])).stdout;

test('a card goes through a command agent and its check to the merge', async () => {
  const agent = String.raw`printf '\033[32mwriting\033[0m \007\n'; echo "$YARDMASTER_CARD" > hello`;
  const options = ['--agent-command', agent, '--check', 'test -s hello', '--auto-merge'];
  const { key, git, show } = await runCard('M', ...options);

  expect(await log(key, '--follow')).toMatch(/Round 1[^]*writing \\u0007/);

  await eventually(async () => expect((await show()).column).toBe('completed'));
  expect(await git.run(['show', 'main:hello'])).toBe(key);
  expect((await show()).rounds).toMatchObject([{ phase: 'finished' }]);
  expect(await installation.raw(['card', 'diff', key])).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining(`+${key}`),
  });
  expect(await installation.cli('card', 'checks', key)).toMatchObject([
    { state: 'merged', checksState: 'passed' },
  ]);
  expect(await installation.cli('card', 'log', key, '--round', '1')).toContainEqual(
    expect.objectContaining({ round: 1, output: expect.stringContaining('writing') }),
  );
});

test('the board is coloured only on a terminal, and a title cannot inject escapes', async () => {
  const title = `\u202eRed ${'and a long title '.repeat(6)}ends here`;
  const { key } = await installation.cli('card', 'add', 'M', title);

  const [piped, coloured, plain, watched] = await Promise.all([
    installation.raw(['board', 'M']),
    onTerminal(installation, 60, 'board M'),
    onTerminal(installation, 60, 'board M', { NO_COLOR: '1' }),
    installation.raw(['card', 'watch', key, '--wait']),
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
    expect(await complete(installation, 'bash', `yardmaster ${line}`)).toBe(offered),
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
  await installation.cli('card', 'stop', key);
});

test('project set changes both its parts or neither, and a card takes a base of its own', async () => {
  const git = await createRepository(join(installation.folder, 'B'));
  await git.run(['branch', 'develop']);
  const author = 'Build bot <bot@example.test>';
  await installation.cli(
    'project',
    'create',
    'B',
    '--repo',
    'B',
    '--base',
    'develop',
    '--commit-author',
    author,
  );
  const set = (...options) => installation.cli('project', 'set', 'B', ...options);
  await expect(set('--base', 'main', '--branch-template', 'x')).rejects.toThrow('needs {key}');
  await expect(set('--base', 'absent', '--name', 'Other')).rejects.toThrow('absent');
  expect(await installation.cli('project', 'show', 'B')).toMatchObject({
    name: 'B',
    forge: { baseBranch: 'develop', commitAuthor: author },
  });
  expect(await set('--sign-commits', '--name', 'Other')).toMatchObject({
    name: 'Other',
    forge: { signingPublicKey: expect.stringMatching(/^ssh-/) },
  });

  const { key, baseBranch } = await installation.cli(
    'card',
    'add',
    'B',
    'Backport',
    '--base',
    'main',
  );
  expect(baseBranch).toBe('main');
  expect(await installation.cli('card', 'edit', key, '--no-base')).not.toHaveProperty('baseBranch');
});

test('project try shows the log, and exits 0 only if the base is green', async () => {
  await installation.cli(
    'project',
    'set',
    'B',
    '--setup',
    'touch left',
    '--check',
    'echo $((6*7)); false',
  );
  expect(await installation.raw(['project', 'try', 'b'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^42$[^]*failed[^]*already red[^]*left/m),
  });
  await installation.cli('project', 'set', 'B', '--setup', '', '--check', 'echo $((6*7))');
  expect(await installation.cli('project', 'try', 'B')).toMatchObject({
    state: 'passed',
    findings: [],
    log: expect.stringContaining('42\n'),
  });
});

test("project remove asks for the key, and saves a running agent's work", async () => {
  const agent = 'echo draft > unsaved; echo written; sleep 600';
  const { key, git } = await runCard('R', '--agent-command', agent);
  await eventually(async () => expect(await log(key)).toMatch(/^written$/m));
  const answer = (typed) =>
    onTerminal(installation, 100, 'project remove R || true', {}, `${typed}\n`);
  expect(await answer('no')).toMatch(/Goes:[^]*Stays:[^]*Nothing was removed/);
  expect(await answer('r')).toContain('Removed R.');
  expect(await git.run(['log', '--all', '--format=', '--patch'])).toContain('+draft');
});
