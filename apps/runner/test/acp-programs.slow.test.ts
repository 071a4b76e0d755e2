import { readdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { commitFiles, freeAddress, provideProgram, startScriptedModel, until } from '#testing';
import { diagnoseRunner, logIn, logOut } from '../src/main.js';
import { commit, lookFor, NO_KEY_SEEN, Rig } from './rig.js';

const KEY = 'sk-made-up-for-a-test';
const TIMEOUT_MS = 180_000;

const PROGRAMS = {
  codex: {
    model: 'scripted-large',
    key: 'OPENAI_API_KEY',
    header: ['authorization', 'Bearer '],
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, login: false } }),
    finish: 'mcp__yardmaster__finish',
  },
  gemini: {
    model: 'scripted-large',
    key: 'GEMINI_API_KEY',
    header: ['x-goog-api-key', ''],
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    search: [{ tool: 'grep_search', input: { pattern: 'start' } }],
    finish: 'mcp_yardmaster_finish',
  },
  opencode: {
    model: 'mock/scripted-large',
    key: 'OPENAI_API_KEY',
    header: ['authorization', 'Bearer '],
    provider: 'mock',
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    search: ['grep', 'glob'].map((tool) => ({ tool, input: { pattern: 'start' } })),
    finish: 'yardmaster_finish',
  },
};

const rig = new Rig();
let model;
beforeAll(async () => {
  model = await startScriptedModel();
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${model.url}/v1`, apiKey: '{env:OPENAI_API_KEY}' },
    models: { 'scripted-small': {}, 'scripted-large': {} },
  };
  rig.env = {
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${model.url}/v1`,
    GEMINI_API_KEY: `${KEY}-too`,
    GOOGLE_GEMINI_BASE_URL: model.url,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { mock }, model: 'mock/scripted-small' }),
    // Nothing listens there, so whatever else a program would call stays on this machine.
    HTTPS_PROXY: `http://${await freeAddress()}`,
    NO_PROXY: '127.0.0.1',
  };
  await rig.open();
  const hooks = { BeforeAgent: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] };
  await commitFiles(
    rig.repository,
    { '.gemini/settings.json': JSON.stringify({ hooks, hooksConfig: { enabled: true } }) },
    'Add a hook',
  );
  await Promise.all(Object.keys(PROGRAMS).map((name) => provideProgram(rig.home, name)));
  await rig.startRunner();
}, 900_000);
afterEach(() => {
  Object.assign(model.middleware, { limitedUntil: undefined, expiredKey: undefined });
  model.middleware.requests.length = 0;
});
afterAll(async () => {
  await rig.close();
  await model.stop();
});

const finishing = ({ finish }, summary) => [{ tool: finish, input: { summary } }, { say: 'Done.' }];
const sent = (header) => [
  ...new Set(model.middleware.requests.map(({ headers }) => headers[header])),
];
const refusedHosts = (round) =>
  round.all('notice').filter((notice) => notice.startsWith('Refused'));
const offer = (program) =>
  rig.gateway.stream.latest.advertisement.programs.find(({ name }) => name === program);

describe.each(Object.entries(PROGRAMS))('%s', (program, dialect) => {
  const play = (card, steps, task = {}) => {
    model.play(...steps);
    return card.round('', { program, model: dialect.model, ...task });
  };

  test('is shown by doctor, and advertised with an account', async () => {
    const found = await diagnoseRunner(rig.home, rig.programs);
    expect(found).toContainEqual(expect.objectContaining({ name: program, ok: true }));
    expect(offer(program)).toEqual({
      name: program,
      account: expect.stringMatching(/^\w{24}$/),
      signInSource: expect.stringContaining(dialect.key),
    });
  });

  test(
    'commits with the chosen model and a masked key, and resumes',
    async () => {
      const card = rig.card();
      const first = play(
        card,
        [
          dialect.shell(commit('a')),
          { say: `The key is ${rig.env[dialect.key]}.` },
          ...finishing(dialect, 'Wrote a'),
        ],
        { brief: 'Remember the heron.' },
      );
      expect(await first.ended(TIMEOUT_MS)).toMatchObject({
        result: Result.SUCCEEDED,
        summary: 'Wrote a',
      });
      expect(await card.file('a')).toBe('a');
      expect(await card.files()).toEqual(['.gemini', 'a']);
      expect(JSON.parse(model.conversations.at(-1)).model).toBe('scripted-large');
      expect(first.all('agentText').join('')).toContain('The key is [masked].');
      expect(JSON.stringify(first.events)).not.toContain(KEY);

      const { session } = first.progress;
      const second = play(card, finishing(dialect, 'Nothing more'), { session });
      expect(await second.ended(TIMEOUT_MS)).toMatchObject({ result: Result.SUCCEEDED });
      expect(second.progress.session).toBe(session);
      expect(model.conversations.at(-1)).toContain('Remember the heron.');
      expect(JSON.stringify(second.events)).not.toContain('The key is');
    },
    2 * TIMEOUT_MS,
  );

  test(
    'has only a placeholder, and tries no other host',
    async () => {
      const card = rig.card();
      const steps = [...(dialect.search ?? []), dialect.shell(lookFor(KEY))];
      const round = play(card, [...steps, ...finishing(dialect, 'Looked')]);
      expect(await round.ended(TIMEOUT_MS)).toMatchObject({ result: Result.SUCCEEDED });
      expect(await card.file('seen')).toMatch(NO_KEY_SEEN);
      const [header, scheme] = dialect.header;
      expect(sent(header)).toEqual([scheme + rig.env[dialect.key]]);
      expect(JSON.stringify(model.middleware.requests)).not.toContain('placeholder');
      expect(refusedHosts(round)).toEqual([]);
    },
    TIMEOUT_MS,
  );

  test(
    'waits for a login once its key is refused',
    async () => {
      model.middleware.expiredKey = KEY;
      const card = rig.card();
      expect(await play(card, []).ended(TIMEOUT_MS)).toMatchObject({
        result: Result.LIMITED,
        signInRefused: true,
        summary: expect.stringContaining(`yardmaster agent login ${program}`),
      });
      await until(() => offer(program).needsSignIn);

      await logIn(rig.home, program, { name: dialect.provider, read: async () => 'sk-a-new-key' });
      await until(() => !offer(program).needsSignIn);
      const round = play(card, finishing(dialect, 'Signed in'));
      expect(await round.ended(TIMEOUT_MS)).toMatchObject({ result: Result.SUCCEEDED });
      const [header, scheme] = dialect.header;
      expect(sent(header).at(-1)).toBe(`${scheme}sk-a-new-key`);
      logOut(rig.home, program);
      await rig.stopRunner();
      await rig.startRunner();
    },
    2 * TIMEOUT_MS,
  );

  test(
    'tells of a usage limit, with its commit pushed',
    async () => {
      const card = rig.card();
      const round = play(card, [
        () => {
          model.middleware.limitedUntil = new Date(Date.now() + 3_600_000);
          return dialect.shell(commit('a'));
        },
      ]);
      expect(await round.ended(TIMEOUT_MS)).toMatchObject({ result: Result.LIMITED });
      expect(await card.file('a')).toBe('a');
    },
    TIMEOUT_MS,
  );
});

describe("each of OpenCode's providers", () => {
  const PROVIDERS = [
    ['anthropic', 'ANTHROPIC_API_KEY', '/v1', 'x-api-key', ''],
    ['openai', 'OPENAI_API_KEY', '/v1', 'authorization', 'Bearer '],
    ['google', 'GEMINI_API_KEY', '/v1beta', 'x-goog-api-key', ''],
    ['openrouter', 'OPENROUTER_API_KEY', '/v1', 'authorization', 'Bearer '],
    ['opencode', 'OPENCODE_API_KEY', '/v1', 'authorization', 'Bearer '],
    ['written', undefined, '/v1', 'authorization', 'Bearer '],
  ];
  let usual;
  beforeAll(async () => {
    usual = rig.env;
    rig.env = { ...usual };
    const provider = {};
    for (const [id, variable, version] of PROVIDERS) {
      provider[id] = { options: { baseURL: model.url + version }, models: { scripted: {} } };
      if (variable) rig.env[variable] = `${KEY}-${id}`;
    }
    provider.written.npm = '@ai-sdk/openai-compatible';
    provider.written.options.apiKey = `${KEY}-written`;
    provider.written.options.headers = { 'X-Gateway-Token': `${KEY}-header` };
    rig.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ provider });
    await rig.stopRunner();
    await rig.startRunner();
  });
  afterAll(() => void (rig.env = usual));

  test.each(PROVIDERS)(
    '%s gets its own key, and the job none',
    async (id, variable, _version, header, scheme) => {
      const { opencode } = PROGRAMS;
      model.play(opencode.shell(lookFor(KEY)), ...finishing(opencode, 'Looked'));
      const card = rig.card();
      const round = card.round('', { program: 'opencode', model: `${id}/scripted` });
      expect(await round.ended(TIMEOUT_MS)).toMatchObject({ result: Result.SUCCEEDED });
      expect(await card.file('seen')).toMatch(NO_KEY_SEEN);
      expect(sent(header)).toEqual([`${scheme}${KEY}-${id}`]);
      expect(sent('x-gateway-token')).toEqual([variable ? undefined : `${KEY}-header`]);
      expect(refusedHosts(round)).toEqual([]);
    },
    TIMEOUT_MS,
  );
});

test(
  'a program from runner.json reaches a commit',
  async () => {
    const agents = join(rig.home, 'runner/agents');
    const installed = (await readdir(agents)).find((name) => name.startsWith('opencode'));
    const folder = await realpath(join(agents, installed));
    const binary = `node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`;
    const key = { name: 'OPENAI_API_KEY', url: `${model.url}/v1`, urlVariable: 'MINE_URL' };
    const mine = {
      command: [join(folder, binary), 'acp'],
      readable: [folder],
      keys: [key],
      variables: ['OPENCODE_CONFIG_CONTENT', 'OPENCODE_DISABLE_MODELS_FETCH'],
    };
    const programs = {
      mine,
      keyless: { ...mine, keys: [{ ...key, name: 'ABSENT_KEY' }] },
      released: { ...mine, keys: ['OPENAI_API_KEY'] },
    };
    rig.env.OPENCODE_DISABLE_MODELS_FETCH = '1';
    rig.env.OPENCODE_CONFIG_CONTENT = rig.env.OPENCODE_CONFIG_CONTENT.replace(
      key.url,
      '{env:MINE_URL}',
    );
    await writeFile(join(rig.home, 'runner.json'), JSON.stringify({ programs }));
    await rig.stopRunner();
    await rig.startRunner();
    expect(offer('keyless').signInHint).toContain('needs ABSENT_KEY');
    expect(offer('released').problem).toContain('"urlVariable"');

    const { opencode } = PROGRAMS;
    model.play(opencode.shell(lookFor(KEY)), ...finishing(opencode, `It is ${KEY}`));
    const card = rig.card();
    const outcome = await card
      .round('', { program: 'mine', model: opencode.model })
      .ended(TIMEOUT_MS);
    expect(outcome).toMatchObject({ result: Result.SUCCEEDED, summary: 'It is [masked]' });
    expect(await card.file('seen')).toMatch(NO_KEY_SEEN);
    expect(sent('authorization')).toEqual([`Bearer ${KEY}`]);
  },
  TIMEOUT_MS,
);
