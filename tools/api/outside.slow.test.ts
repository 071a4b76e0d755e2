import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { execa } from 'execa';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { createRepository, startInstallation, until } from '#testing';
import { connect } from '../../libs/client/src/index.js';

let installation, token, env;
beforeAll(async () => {
  installation = await startInstallation({ args: ['--no-runner'] });
  for (const project of ['C', 'M']) {
    await createRepository(join(installation.folder, project));
    await installation.cli(
      'project',
      'create',
      project,
      '--repo',
      project,
      '--agent-command',
      'true',
    );
  }
  token = await keyFor('C');
  const PATH = `${packagePath('node_modules/.bin')}:${process.env.PATH}`;
  env = {
    PATH,
    HOME: installation.env.HOME,
    HTTP: installation.url,
    GRPC: installation.grpc,
    YARDMASTER_TOKEN: token,
  };
}, 120_000);
afterAll(() => installation.close());

const keyFor = async (project, ...options) =>
  (await installation.cli('key', 'create', 'assistant', '--project', project, ...options)).token;

const start = (program, args, options = {}) =>
  execa(program, args, { cwd: packagePath(), env, extendEnv: false, reject: false, ...options });

const post = (path, body, headers = {}) =>
  fetch(`${installation.url}/${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
  });

describe('docs/api.md', () => {
  const page = readFileSync(packagePath('docs/api.md'), 'utf8');
  const examples = [...page.matchAll(/^```(sh|js)\n(.*?)^```\n(?:\n```text\n(.*?)\n```)?/gms)];

  it.each(examples.map(([, language, code, shown], index) => ({ index, language, code, shown })))(
    'shows what example $index prints',
    async ({ language, code, shown }) => {
      const literal = (text) => text.replace(/[^\w\s]/g, '\\$&');
      const expected = new RegExp(`^${shown.split('…').map(literal).join('.*')}`, 's');
      const [program, ...args] = language === 'sh' ? ['sh'] : ['node', '--input-type=module'];
      const running = start(program, args, { input: code, detached: true, all: true });
      let printed = '';
      running.all.on('data', (chunk) => (printed += String(chunk).replaceAll('\r', '')));
      if (code.includes('/WatchEvents')) {
        await until(() => expected.test(printed) || running.exitCode !== null).finally(() => {
          if (running.exitCode === null) process.kill(-running.pid);
        });
      }
      const { exitCode = 0 } = await running;
      expect(printed).toMatch(expected);
      if (language === 'js') expect(exitCode).toBe(0);
    },
  );
});

it('reflects for a key, health included, and not for a stranger', async () => {
  const buf = (...args) =>
    start('buf', ['curl', '--protocol', 'grpc', '--http2-prior-knowledge', ...args]);
  const server = `http://${installation.grpc}`;
  const signedIn = ['--reflect-header', `authorization: Bearer ${token}`];
  for (const version of ['grpc-v1', 'grpc-v1alpha']) {
    const list = ['--reflect-protocol', version, '--list-methods', server];
    expect((await buf(...signedIn, ...list)).stdout).toContain('CardService/CreateCard');
    expect((await buf(...list)).stderr).toContain('not authenticated');
  }
  const health = await buf(...signedIn, `${server}/grpc.health.v1.Health/Check`);
  expect(health.stderr + health.stdout).toContain('"status": "SERVING"');
});

it('refuses a stream in plain JSON before its first line, or in its last', async () => {
  const path = 'yardmaster.board.v1.ProjectService/WatchProject';
  const { key, token } = await installation.cli('key', 'create', 'brief', '--project', 'C');
  const watch = (body) => post(path, body, { authorization: `Bearer ${token}` });
  expect((await post(path, '{"project":"C"}')).status).toBe(401);
  expect((await watch('{"project":"M"}')).status).toBe(404);
  expect((await watch('{"projekt":"C"}')).status).toBe(400);
  expect((await watch('{')).status).toBe(400);

  const stream = await watch('{"project":"C"}');
  await installation.cli('key', 'revoke', key.id);
  const last = (await stream.text()).trim().split('\n').at(-1);
  expect(JSON.parse(last).error).toMatchObject({ code: 'unauthenticated', reason: 'BAD_KEY' });
});

describe('an assistant', () => {
  async function assistant(transport) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(transport);
    async function use(name, args = {}) {
      const { content, isError } = await client.callTool({ name, arguments: args });
      return `${isError ? 'Refused: ' : ''}${content[0].text}`;
    }
    return { client, use };
  }
  const overHttp = (token) => {
    const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : {} };
    return assistant(
      new StreamableHTTPClientTransport(new URL('/mcp', installation.url), { requestInit }),
    );
  };

  it('works a board over HTTP, on the record', async () => {
    const key = await keyFor('M', '--starts-work');
    const { client, use } = await overHttp(key);
    const card = 'M-1';
    expect(await use('list_projects')).toBe('M M');
    expect(await use('file_card', { project: 'M', title: 'Tidy up', column: 'to_do' })).toContain(
      'Filed M-1',
    );
    expect(await use('read_board', { project: 'M' })).toMatch(/## to_do .*\n- M-1 Tidy up/);
    expect(await use('run_card', { card })).toContain('queued');
    await until(async () => /Waiting: .*runner/i.test(await use('explain_card', { card })));
    expect(await use('stop_card', { card })).toContain('stopped');

    expect(await use('move_card', { card, column: 'to_do' })).toContain('story in to_do');

    const program = connect({ address: installation.grpc, token: key });
    await program.conversation.askQuestion({ card, text: 'Tabs?', options: ['Yes', 'No'] });
    program.close();
    expect(await use('read_card', { card })).toContain('Options: Yes | No');
    expect(await use('answer', { card, answer: 'No' })).toBe('Answered on M-1: Tabs?');

    expect(await use('read_card', { card: 'C-1' })).toMatch(/^Refused: There is no card/);
    expect(await use('read_card')).toMatch(/^Refused: .*card/s);
    expect(await use('verdict')).toMatch(/^Refused: There is no tool/);
    await client.close();

    const owner = connect({
      address: installation.grpc,
      token: await keyFor('M', '--role', 'owner'),
    });
    const actions = await until(async () => {
      const { entries } = await owner.audit.listAuditEntries({ project: 'M' });
      const own = entries.filter(({ actorName }) => actorName === 'assistant');
      return own.length >= 6 && own.map(({ action }) => action);
    });
    owner.close();
    expect(actions).toContain('CardService/MoveCard');
    expect(actions).not.toContain('ToolService/CallTool');
  });

  it("has its key's role on standard input and output", async () => {
    const { client, use } = await assistant(
      new StdioClientTransport({
        command: process.execPath,
        args: [packagePath('bin/yardmaster.js'), 'mcp'],
        env: {
          YARDMASTER_HOME: installation.home,
          YARDMASTER_TOKEN: await keyFor('M', '--role', 'viewer'),
        },
      }),
    );
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === 'read_card')).toMatchObject({
      inputSchema: { required: ['card'] },
      annotations: { readOnlyHint: true },
    });
    expect(await use('list_cards', { project: 'M' })).toContain('M-1 Tidy up');
    expect(await use('stop_card', { card: 'M-1' })).toMatch(/^Refused: This takes the role member/);
    await client.close();
  });

  it('gets nothing without a key', async () => {
    await expect(overHttp(undefined)).rejects.toMatchObject({ code: 401 });
    await expect(overHttp('ym_key_0')).rejects.toMatchObject({ code: 401 });
    expect((await installation.raw(['mcp'])).stderr).toContain('needs a key of its own');
  });
});

it("carries the client's calls and events across a restart of the server", async () => {
  const client = connect({ address: installation.grpc, token, retries: 30 });
  const types = ['card.created'];
  const { cursor } = await client.events.listEvents({ project: 'C', after: 'now' });
  const events = client.follow({ project: 'C', after: cursor, types })[Symbol.asyncIterator]();
  await client.cards.createCard({ project: 'C', title: 'Before' });
  expect((await events.next()).value.title).toBe('Before');

  await installation.stop();
  const created = client.cards.createCard({ project: 'C', title: 'During' });
  const next = events.next();
  installation.env.YARDMASTER_GRPC_LISTEN = installation.grpc;
  await installation.up(['--no-runner', '--port', new URL(installation.url).port]);
  expect((await next).value.card).toBe((await created).key);

  const last = events.next();
  client.close();
  expect((await last).done).toBe(true);
}, 120_000);
