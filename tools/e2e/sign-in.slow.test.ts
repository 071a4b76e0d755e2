import { execa } from 'execa';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureProgram } from '#embedded';
import { packagePath } from '#installation';
import {
  bash,
  createRepository,
  eventually,
  finishing,
  provideClaude,
  startInstallation,
  startScriptedModel,
  until,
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

it('parks the cards when the key expires, and goes on after a login', async () => {
  await createRepository(join(installation.folder, 'repo'));
  await installation.cli('project', 'create', 'C', '--repo', 'repo');
  await installation.cli('card', 'add', 'C', 'Feed the heron');
  await installation.cli('card', 'add', 'C', 'Count the otters');
  const shows = (card, expected) =>
    eventually(async () => expect(await installation.card(card)).toMatchObject(expected), 90_000);

  model.play(() => {
    model.middleware.expiredKey = model.env.ANTHROPIC_API_KEY;
    return bash('echo fish > meal && git add meal && git commit -m "Serve the first course"');
  });
  const message = expect.stringMatching(/^On the runner .+ `yardmaster agent login claude`\.$/);
  for (const card of ['C-1', 'C-2']) {
    await installation.cli('card', 'run', card);
    await shows(card, { parking: { reason: 'sign_in' }, waiting: { message } });
  }
  expect((await installation.raw(['doctor'])).stdout).toMatch(/claude on the runners.*refused/);

  const resumed = [];
  const step = (conversation) => {
    resumed.push(conversation);
    return finishing('Done it.')[conversation.includes('Done it.') ? 1 : 0];
  };
  model.play(...Array(4).fill(step));
  const input = '\uFEFFsk-ant-a-new-key \r\n';
  const login = await installation.raw(['agent', 'login', 'claude'], { input });
  expect(login).toMatchObject({ exitCode: 0, stderr: '' });
  for (const card of ['C-1', 'C-2']) await shows(card, { rounds: [{ phase: 'finished' }] });
  expect(resumed.find((each) => each.includes('heron'))).toContain('echo fish > meal');
  expect(model.middleware.requests.at(-1).headers['x-api-key']).toBe('sk-ant-a-new-key');

  const signInSource = 'the key stored as ANTHROPIC_API_KEY';
  expect(await installation.cli('agent', 'list')).toContainEqual(
    expect.objectContaining({ name: 'claude', signInSource }),
  );
  expect((await installation.raw(['doctor'])).stdout).toContain(`In use: ${signInSource}.`);
  expect(await installation.cli('agent', 'logout', 'claude')).toMatchObject({ removed: true });
}, 360_000);

it('takes no key from an argument, and does not repeat it', async () => {
  const { exitCode, stderr } = await installation.raw(['agent', 'login', 'codex', 'sk-typed']);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('paste it at the prompt')]);
  expect(stderr).not.toContain('sk-typed');
});

it('does not show a key that is typed at a terminal', async () => {
  const { path } = await ensureProgram('tmux');
  const options = { cwd: installation.folder, env: installation.env, extendEnv: false };
  const tmux = async (...args) => (await execa(path, ['-S', 'terminal', ...args], options)).stdout;
  const screen = () => tmux('capture-pane', '-p');
  const login = [process.execPath, packagePath('bin/yardmaster.js'), 'agent', 'login', 'codex'];
  await tmux('new-session', '-d', 'sh', '-c', '"$@"; read _', 'sh', ...login);
  try {
    await until(async () => (await screen()).includes('(hidden)'));
    await tmux('send-keys', 'sk-typed', 'Enter');
    await until(async () => (await screen()).includes('Stored the key'));
    expect(await screen()).not.toContain('sk-typed');
  } finally {
    await tmux('kill-server');
  }
  const stored = await readFile(join(installation.home, 'runner/sign-ins/codex.json'), 'utf8');
  expect(JSON.parse(stored)).toEqual({ CODEX_API_KEY: 'sk-typed' });
});
