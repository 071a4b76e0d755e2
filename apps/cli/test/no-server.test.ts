import { readFile, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { packagePath } from '#installation';
import { freeAddress, prepareInstallation } from '#testing';
import { expectRefusal } from './refusal.js';
import { complete } from './shells.js';

let installation;
beforeAll(async () => (installation = await prepareInstallation({ embedded: true })));
afterAll(() => installation.close());

const file = (name, content) => writeFile(join(installation.folder, name), content);

test.each([
  [['status'], /is not running in .*`yardmaster up`/],
  [['card', 'show', 'C-1', '--json'], /is not running in .*`yardmaster up`/],
  [['crad'], /^Unknown command 'crad'; did you mean card\?$/],
  [['card', 'add', 'C'], /argument 'title'; see `yardmaster card add --help`\.$/],
  [['up', '--port', 'eighty'], /whole number from 0 to 65535/],
  [['serve', 'nothing'], /gateway, board, dispatcher, fleet, release, review/],
  [['serve', 'board'], /YARDMASTER_DATABASE_URL is not set/],
  [['card', 'add', 'C', 'x', '--description-file', 'absent.md'], /absent.md .*no such file/],
  [['card', 'add', 'C', 'x', '--description-file', '.'], /it is a folder/],
  [['workflow', 'apply', 'C', 'x', '--move-cards', 'old'], /OLD=NEW/],
])('%j is refused in one sentence', async (args, sentence) => {
  expectRefusal(await installation.raw(args), sentence);
});

test('another server needs an address, a token and to be running', async () => {
  const list = (env) => installation.raw(['project', 'list'], { env });
  const YARDMASTER_URL = await freeAddress();

  expectRefusal(await list({ YARDMASTER_URL: 'http://localhost' }), /HOST:PORT/);
  expectRefusal(await list({ YARDMASTER_URL }), /YARDMASTER_TOKEN is not/);
  expectRefusal(await list({ YARDMASTER_URL, YARDMASTER_TOKEN: 'ym_key_0' }), /cannot be reached/);
});

test('a description that is too large or is no text is refused', async () => {
  const add = (path, input?) =>
    installation.raw(['card', 'add', 'C', 'x', '--description-file', path], { input });
  await file('huge.md', '');
  await truncate(join(installation.folder, 'huge.md'), 2 ** 33);
  await file('wide.md', Buffer.from('\ufeffText', 'utf16le'));

  expectRefusal(await add('huge.md'), /larger than the limit of 256 KiB/);
  expectRefusal(await add('-', 'x'.repeat(256 * 1024 + 1)), /larger than the limit of 256 KiB/);
  expectRefusal(await add('wide.md'), /not UTF-8/);
});

test('a workflow file is checked, and a problem is named with its line', async () => {
  const preset = await readFile(packagePath('libs/workflow/presets/simple.yaml'), 'utf8');
  const wrong = preset.replace(/\bto: \w+/, 'to: nowhere');
  const line = wrong.split('\n').findIndex((text) => text.includes('nowhere')) + 1;
  await file('good.yaml', `\ufeff${preset.replaceAll('\n', '\r\n')}`);
  await file('wrong.yaml', wrong);

  expect(await installation.cli('workflow', 'check', 'good.yaml')).toEqual({ problems: [] });
  const refused = await installation.raw(['workflow', 'check', 'wrong.yaml', '--json']);
  expectRefusal(refused, new RegExp(`^wrong.yaml:${line}: .*nowhere`));
  expect(JSON.parse(refused.stdout).problems[0].line).toBe(line);
  expect((await installation.cli('workflow', 'schema')).properties).toHaveProperty('columns');
});

test.each([[['card', 'show', 'C-1']], [['runner', 'stop-agents']], [['--help']]])(
  '%j loads neither Nest nor TypeORM',
  async (args) => {
    const { stderr } = await installation.raw(args, { env: { NODE_DEBUG: 'esm' } });
    const loaded = new Set(stderr.match(/(?<=node_modules\/)(@nestjs|typeorm|commander)\b/g));
    expect([...loaded]).toEqual(['commander']);
  },
);

test('doctor names a remedy for an old git, a missing agent and an absent database', async () => {
  await writeFile(join(installation.folder, 'git'), '#!/bin/sh\necho git version 2.9.5\n', {
    mode: 0o755,
  });
  const env = {
    PATH: `${installation.folder}:${installation.env.PATH}`,
    YARDMASTER_DATABASE_URL: `postgres://user:hidden@${await freeAddress()}/db`,
  };

  const result = await installation.raw(['doctor', '--json'], { env });

  expectRefusal(result, /problems/);
  expect(result.stdout).not.toContain('hidden');
  const said = Object.fromEntries(
    JSON.parse(result.stdout).findings.map((one) => [one.name, `${one.state}: ${one.message}`]),
  );
  expect(said).toMatchObject({
    Node: expect.stringMatching(/^ok/),
    NATS: expect.stringMatching(/^ok/),
    git: expect.stringMatching(/^problem: .*2\.38 or later/),
    Postgres: expect.stringMatching(/^problem: .*unset YARDMASTER_DATABASE_URL/),
    claude: expect.stringMatching(/yardmaster agent install claude/),
    Server: expect.stringMatching(/`yardmaster up`/),
  });
});

for (const shell of ['bash', 'zsh', 'fish']) {
  const installed = shell === 'bash' || which.sync(shell, { nothrow: true });
  (installed ? test : test.skip)(`${shell} completes from the command tree`, async () => {
    expect(await complete(installation, shell, 'yardmaster card wa')).toMatch(/\bwatch\b/);
    expect(await complete(installation, shell, 'yardmaster card add C x --priority=u')).toMatch(
      /urgent/,
    );
  });
}

test('completion is silent when no server answers', async () => {
  const env = { YARDMASTER_URL: await freeAddress(), YARDMASTER_TOKEN: 'ym_key_0' };
  const result = await installation.raw(['completion', 'bash', '--', 'card', 'show', ''], { env });
  expect(result).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});
