import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRepository, eventually, startInstallation, until } from '#testing';

let installation;
beforeAll(async () => (installation = await startInstallation({ args: ['--disposable'] })));
afterAll(() => installation.close());

test('an agent and a watch outlive up, which names the agents until stop-agents', async () => {
  const agent = 'echo begun; until [ -e go ]; do sleep 0.1; done; echo ended';
  const options = ['--agent-command', agent, '--check', 'true', '--auto-merge'];
  await createRepository(join(installation.folder, 'repo'));
  await installation.cli('project', 'create', 'L', '--repo', 'repo', ...options);
  const { key } = await installation.cli('card', 'add', 'L', 'Left running');
  await installation.cli('card', 'run', key);
  await installation.cli('card', 'add', 'L', 'Watched');
  const watch = installation.raw(['card', 'watch', 'L-2', '--json']);
  let printed = '';
  watch.stdout.on('data', (chunk) => (printed += chunk));
  await until(() => printed);
  await installation.cli('card', 'run', 'L-2');
  await until(() => printed.includes('"begun'));
  const worktree = join(installation.home, 'runner/projects/L/worktrees/L-2');
  await eventually(async () =>
    expect((await installation.raw(['card', 'log', key])).stdout).toMatch(/^begun/m),
  );

  expect((await installation.stop('SIGINT')).stderr).toMatch(
    /L-1.*`yardmaster runner stop-agents`/s,
  );

  await installation.up();
  expect((await installation.cli('card', 'show', key)).rounds).toMatchObject([
    { phase: 'running' },
  ]);
  await writeFile(join(worktree, 'go'), '');
  const { exitCode, stdout, stderr } = await watch;
  const lines = stdout.split('\n').map((line) => JSON.parse(line));
  expect(lines.map(({ event }) => event?.output ?? '').join('')).toBe('begun\nended\n');
  expect(lines.flatMap(({ entry }) => entry?.move?.to ?? [])).toEqual([
    'in_progress',
    'finished',
    'completed',
  ]);
  expect([exitCode, lines.at(-1).outcome]).toEqual([0, 'done']);
  expect(stderr).toMatch(/cannot be reached[^]*Connected again/);

  await installation.stop();
  expect(await installation.cli('runner', 'stop-agents')).toMatchObject([{ card: key }]);
  expect(await installation.cli('runner', 'stop-agents')).toEqual([]);
}, 120_000);
