import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { Connection } from '#rpc';
import { createRepository, eventually, freeAddress, startInstallation, until } from '#testing';

const PASSWORD = 'open-sesame-42';
const PATIENCE_MS = 120_000;

/** Each app that is being recorded calls here before it listens, and waits for the answer. */
const gate = { callers: [], open: false };
const gateServer = createServer((request, response) => {
  gate.callers.push({ response, ...Object.fromEntries(new URLSearchParams(request.url.slice(2))) });
  if (gate.open) response.end();
});
let installation, connection, demos;

beforeAll(async () => {
  await once(gateServer.listen(0, '127.0.0.1'), 'listening');
  installation = await startInstallation();
  const { token } = JSON.parse(await readFile(join(installation.home, 'login.json'), 'utf8'));
  connection = new Connection(installation.grpc, { peer: 'Yardmaster', token });
  demos = connection.client(DemoServiceDefinition);
}, PATIENCE_MS);
afterAll(async () => {
  connection.close();
  await installation.close();
  gateServer.closeAllConnections();
  gateServer.close();
}, PATIENCE_MS);

async function createProject(project, ...options) {
  const app = `import { existsSync } from 'node:fs';
    import { createServer } from 'node:http';
    const { PORT: port, DEMO_PASSWORD: password, YARDMASTER_CARD: card } = process.env;
    const seesData = existsSync(${JSON.stringify(join(installation.home, 'login.json'))});
    const facts = new URLSearchParams({ card, port, password, seesData, setUp: existsSync('set-up') });
    if (password) await fetch('http://127.0.0.1:${gateServer.address().port}/?' + facts);
    console.log('Starting with', password);
    createServer((_, response) => response.setHeader('content-type', 'text/html').end('<h1>Hello</h1>'))
      .listen(port, '127.0.0.1');`;
  const config = {
    baseUrl: 'http://127.0.0.1:${PORT}',
    devCommand: {
      command: 'node',
      args: ['app.mjs'],
      readyUrl: '${BASE_URL}',
      timeoutMs: PATIENCE_MS,
    },
    render: { width: 640, height: 360, fps: 5, endHoldMs: 200 },
  };
  const files = {
    '.gitignore': 'set-up\n',
    'app.mjs': app,
    'agent.mjs': await readFile(new URL('demo-agent.js', import.meta.url), 'utf8'),
    'demoflow.config.json': JSON.stringify(config),
  };
  const git = await createRepository(join(installation.folder, project), { files });
  const commands = [
    '--agent-command',
    'node agent.mjs',
    '--setup',
    'test -z "$DEMO_PASSWORD" && touch set-up',
    '--allow-host',
    `127.0.0.1:${gateServer.address().port}`,
  ];
  await installation.cli('project', 'create', project, '--repo', project, ...commands, ...options);
  await demos.updateDemoSettings({ project, enabled: true });
  const secret = { project, name: 'DEMO_PASSWORD', value: PASSWORD, jobs: ['demo'] };
  await connection.client(SecretServiceDefinition).setSecret(secret);
  return git;
}

async function add(project, title) {
  const { key } = await installation.cli('card', 'add', project, title);
  await installation.cli('card', 'run', key);
}
const list = async (card) => (await demos.listDemos({ card })).demos;
const shows = (card, expected) =>
  eventually(async () => expect(await list(card)).toMatchObject(expected), PATIENCE_MS);

it('records two cards on different ports while a third queues, and a new head again', async () => {
  await createProject('A');
  const cards = ['A-1', 'A-2', 'A-3'];
  for (const card of cards) await add('A', `Restyle ${card}`);

  await until(() => gate.callers.length === 2, PATIENCE_MS);
  const [first, second] = gate.callers;
  expect(first.port).not.toBe(second.port);
  expect(first).toMatchObject({ password: PASSWORD, seesData: 'false', setUp: 'true' });
  const third = cards.find((card) => card !== first.card && card !== second.card);
  await shows(third, [{ state: 'waiting', message: expect.stringMatching(/free demo slot/) }]);
  await shows(first.card, [{ state: 'recording' }]);

  gate.open = true;
  for (const { response } of gate.callers) response.end();
  const recorded = { state: 'recorded', files: [{ name: 'poster' }, { name: 'video' }] };
  for (const card of cards) await shows(card, [recorded]);
  for (const { port } of gate.callers)
    await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow();

  await installation.cli('card', 'feedback', 'A-1', 'Once more');
  await shows('A-1', [recorded, recorded]);
  const [latest, earlier] = await list('A-1');
  expect(latest.commit).not.toBe(earlier.commit);
  const range = { card: 'A-1', demo: earlier.id, file: 'video', offset: 4, length: 4 };
  const pieces = [];
  for await (const { data } of demos.readDemoFile(range)) pieces.push(data);
  expect(Buffer.concat(pieces).toString()).toBe('ftyp');
}, 300_000);

it('merges a card whose scenario fails, and shows the step, its screenshot and the log', async () => {
  gate.open = true;
  await createProject('B', '--auto-merge', '--check', 'true');
  await add('B', 'Assert nonsense');
  await shows('B-1', [{ state: 'failed', message: expect.stringMatching(/B-1-page.*step 2/) }]);
  const [{ files, logTail }] = await list('B-1');
  expect(files.map(({ name }) => name)).toContain('screenshot');
  expect(logTail).toContain('Starting with');
  expect(logTail).not.toContain(PASSWORD);
  const card = () => connection.client(CardServiceDefinition).getCard({ card: 'B-1' });
  await eventually(
    async () => expect((await card()).pullRequest.state).toBe('merged'),
    PATIENCE_MS,
  );
}, 300_000);

it('lets the agent try its scenario in its sandbox', async () => {
  await createProject('C');
  await demos.updateDemoSettings({ project: 'C', uiPaths: ['nowhere/**'] });
  await add('C', `Use port ${(await freeAddress()).split(':')[1]}`);
  await shows('C-1', [{ state: 'skipped', message: expect.stringMatching(/nowhere/) }]);
}, 300_000);
