import { readdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { commitFiles, freeAddress, provideProgram, startScriptedModel } from '#testing';
import { diagnoseRunner } from '../src/main.js';
import { commit, Rig } from './rig.js';

const KEY = 'sk-made-up-for-a-test';
const TIMEOUT_MS = 180_000;

const PROGRAMS = {
  codex: {
    model: 'scripted-large',
    key: 'OPENAI_API_KEY',
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, login: false } }),
    finish: 'mcp__yardmaster__finish',
  },
  gemini: {
    model: 'scripted-large',
    key: 'GEMINI_API_KEY',
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    finish: 'mcp_yardmaster_finish',
  },
  opencode: {
    model: 'mock/scripted-large',
    key: 'OPENAI_API_KEY',
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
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
    OPENCODE_DISABLE_MODELS_FETCH: '1',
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
afterEach(() => void (model.middleware.limitedUntil = undefined));
afterAll(async () => {
  await rig.close();
  await model.stop();
});

const finishing = ({ finish }, summary) => [{ tool: finish, input: { summary } }, { say: 'Done.' }];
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
    expect(offer(program)).toEqual({ name: program, account: expect.stringMatching(/^\w{24}$/) });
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

test(
  'a program from runner.json reaches a commit',
  async () => {
    const agents = join(rig.home, 'runner/agents');
    const installed = (await readdir(agents)).find((name) => name.startsWith('opencode'));
    const folder = await realpath(join(agents, installed));
    const binary = `node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`;
    const mine = {
      command: [join(folder, binary), 'acp'],
      readable: [folder],
      keys: ['OPENAI_API_KEY'],
      variables: ['OPENCODE_CONFIG_CONTENT', 'OPENCODE_DISABLE_MODELS_FETCH'],
    };
    const programs = { mine, keyless: { ...mine, keys: ['ABSENT_KEY'] } };
    await writeFile(join(rig.home, 'runner.json'), JSON.stringify({ programs }));
    await rig.stopRunner();
    await rig.startRunner();
    expect(offer('keyless').problem).toContain('needs ABSENT_KEY');

    const { opencode } = PROGRAMS;
    model.play(opencode.shell(commit('a')), ...finishing(opencode, `It is ${KEY}`));
    const card = rig.card();
    const outcome = await card
      .round('', { program: 'mine', model: opencode.model })
      .ended(TIMEOUT_MS);
    expect(outcome).toMatchObject({ result: Result.SUCCEEDED, summary: 'It is [masked]' });
    expect(await card.file('a')).toBe('a');
  },
  TIMEOUT_MS,
);
