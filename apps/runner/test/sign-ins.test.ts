import { jest } from '@jest/globals';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchFolder } from '#testing';
import { RunnerFolder } from '../src/disk/runner-folder.js';
import { Programs } from '../src/programs/programs.js';
import { RETRY_REFUSED_MS } from '../src/sign-ins/account.js';
import { logIn, logOut } from '../src/sign-ins/logins.js';

const usual = process.env;
let scratch, programs;
beforeEach(async () => {
  process.env = {};
  scratch = await scratchFolder();
  programs = new Programs(RunnerFolder.create(scratch.path));
});
afterEach(async () => {
  process.env = usual;
  jest.restoreAllMocks();
  await scratch.remove();
});

const store = (program, key, name?) =>
  logIn(scratch.path, program, { name, read: async () => key });
const account = (program) => programs.accounts.get(program);
const file = (program) => join(scratch.path, `runner/sign-ins/${program}.json`);

test("a stored key is private, and comes before the environment's until it is removed", async () => {
  process.env.ANTHROPIC_API_KEY = 'sk-ant-from-the-shell';
  const before = account('claude').offer();
  expect(await store('claude', '\uFEFF  sk-ant-oat01-stored \r\n')).toBe('CLAUDE_CODE_OAUTH_TOKEN');
  expect((await stat(file('claude'))).mode & 0o777).toBe(0o600);
  expect(account('claude').connect().routes[0].headers).toEqual({
    authorization: 'Bearer sk-ant-oat01-stored',
  });
  expect(account('claude').offer().account).not.toBe(before.account);
  expect(account('claude').keys()).toEqual(['sk-ant-from-the-shell', 'sk-ant-oat01-stored']);

  expect([logOut(scratch.path, 'claude'), logOut(scratch.path, 'claude')]).toEqual([true, false]);
  expect(account('claude').offer()).toEqual(before);
});

test.each([
  ['claude', ' \n', /No key was given/],
  ['claude', 'sk-ant-one\nhalf', /on one line/],
  ['claude', 'ANTHROPIC_API_KEY=sk-ant', /no name/],
  ['claude', '"sk-ant"', /quotes/],
  ['opencode', 'sk-whose', /--as one of/],
  ['command', 'sk', /choose one of claude, codex, gemini, opencode/],
  ['../up', 'sk', /no agent program/],
])('a login to %s with %j is refused', async (program, key, sentence) => {
  await expect(store(program, key)).rejects.toThrow(sentence);
});

test('a refusal lasts until the next login, or for a while', async () => {
  process.env.GEMINI_API_KEY = 'expired';
  const gemini = account('gemini');
  gemini.noteRefusal('Refused.', 0);
  expect(gemini.offer().needsSignIn).toBeUndefined();
  gemini.noteRefusal('Refused.', Date.now());
  expect(gemini.offer()).toEqual({ needsSignIn: true, signInHint: 'Refused.' });

  const later = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + RETRY_REFUSED_MS);
  expect(gemini.offer().needsSignIn).toBeUndefined();
  later.mockRestore();
  await store('gemini', 'expired');
  expect(gemini.offer().needsSignIn).toBeUndefined();
});

test('a round that had the old key does not get a new one refused', async () => {
  const start = Date.now() + 1000;
  await store('gemini', 'new');
  jest.spyOn(account('gemini').store, 'changedAt', 'get').mockReturnValue(start + 1);
  jest.spyOn(Date, 'now').mockReturnValue(start + 2);
  account('gemini').noteRefusal('Refused.', start);
  expect(account('gemini').offer().needsSignIn).toBeUndefined();
});

test("OpenCode's keys are kept side by side, and leave its settings", async () => {
  await store('opencode', 'sk-or-stored');
  await store('opencode', 'gemini-stored', 'GEMINI_API_KEY');
  await writeFile(join(scratch.path, 'key'), 'key-in-a-file\n');
  const options = {
    baseURL: '{env:OWN_URL}',
    apiKey: `{file:${scratch.path}/key}`,
    headers: { 'X-Team': 'ornithology', Authorization: 'Bearer key-in-a-header' },
    timeout: 5,
  };
  process.env.OWN_URL = 'https://own.test/v1';
  process.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ provider: { own: { options } } });
  const { routes, keys, environment } = account('opencode').connect();
  expect(routes.map(({ url }) => new URL(url).host)).toEqual([
    'generativelanguage.googleapis.com',
    'openrouter.ai',
    'own.test',
  ]);
  expect(keys).toEqual(['gemini-stored', 'sk-or-stored', 'key-in-a-file', 'key-in-a-header']);
  const given = environment({ url: 'http://proxy', placeholder: 'p' });
  expect(JSON.parse(given.OPENCODE_CONFIG_CONTENT).provider.own).toEqual({
    options: { baseURL: 'http://proxy/own', apiKey: 'p', timeout: 5 },
  });
});

test.each([
  [
    { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1' },
    'https://bedrock-runtime.eu-west-1.amazonaws.com',
  ],
  [{ CLOUD_ML_REGION: 'global' }, 'https://aiplatform.googleapis.com/v1'],
  [{ CLOUD_ML_REGION: 'eu' }, 'https://aiplatform.eu.rep.googleapis.com/v1'],
  [
    { VERTEX_REGION_CLAUDE_HAIKU_4_5: 'asia-east1' },
    'https://asia-east1-aiplatform.googleapis.com/v1',
  ],
])('Claude with %j has a route to %s', (env, url) => {
  process.env = { CLAUDE_CODE_USE_VERTEX: '1', ANTHROPIC_VERTEX_PROJECT_ID: 'heron', ...env };
  expect(account('claude').connect().routes).toContainEqual(expect.objectContaining({ url }));
});

const provider = (own) => ({ OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { own } }) });

test.each([
  ['claude', { ANTHROPIC_BASE_URL: 'https://me:hidden@gateway.test' }, /no user or password/],
  ['claude', { ANTHROPIC_API_KEY: 'hidden\nkey' }, /no header may hold/],
  ['claude', { ANTHROPIC_CUSTOM_HEADERS: 'hidden' }, /"Name: value"/],
  ['claude', { CLAUDE_CODE_USE_VERTEX: '1' }, /needs ANTHROPIC_VERTEX_PROJECT_ID/],
  ['claude', { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'other.test/' }, /AWS_REGION must/],
  ['codex', { OPENAI_BASE_URL: 'gateway.test' }, /http or https URL/],
  ['opencode', { OPENCODE_CONFIG_CONTENT: '{hidden' }, /not JSON/],
  ['opencode', provider({ options: { apiKey: 'hidden' } }), /options.baseURL/],
  [
    'opencode',
    provider({ options: { baseURL: 'http://a.test', secretAccessKey: 'hidden' } }),
    /"secretAccessKey"/,
  ],
])('%s with %j has a problem, which quotes no value', (program, env, sentence) => {
  process.env = env;
  const { problem } = account(program).offer();
  expect(problem).toMatch(sentence);
  expect(problem).not.toContain('hidden');
});

test('a damaged file is reported, and stops no push', async () => {
  await writeFile(file('codex'), '{"hidden');
  expect(account('codex').offer().problem).toMatch(/cannot be read; .*agent logout codex/);
  expect(programs.keys()).toEqual([]);
});
