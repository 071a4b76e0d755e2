import { join } from 'node:path';
import { createRepository, eventually, startInstallation, until } from '#testing';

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
  expect((await yard.raw(['card', 'diff', key])).stdout).toContain(`+${key}`);
  expect(await yard.cli('card', 'checks', key)).toMatchObject([
    { state: 'merged', checksState: 'passed' },
  ]);
  expect(await yard.cli('card', 'log', key, '--round', '1')).toContainEqual(
    expect.objectContaining({ round: 1, output: expect.stringContaining('writing') }),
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

test('an agent outlives up, which says so, until stop-agents', async () => {
  const { key, show } = await runCard('L', '--agent-command', 'echo begun; sleep 600');
  await eventually(async () => expect(await log(key)).toMatch(/^begun$/m));

  expect((await yard.stop('SIGINT')).stderr).toMatch(/L-1.*`yardmaster runner stop-agents`/s);

  await yard.up();
  expect((await show()).rounds).toMatchObject([{ phase: 'running' }]);
  await yard.stop();
  expect(await yard.cli('runner', 'stop-agents')).toMatchObject([{ card: key }]);
  expect(await yard.cli('runner', 'stop-agents')).toEqual([]);
});
