import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRepository, eventually, startInstallation } from '#testing';
import { expectRefusal } from './refusal.js';

let installation;
beforeAll(async () => {
  installation = await startInstallation({ args: ['--no-runner'] });
  await createRepository(join(installation.folder, 'repo'));
  await mkdir(join(installation.folder, 'plain'));
  await installation.cli('project', 'create', 'C', '--repo', 'repo', '--check', 'true');
  await installation.cli('card', 'add', 'C', 'First');
});
afterAll(() => installation.close());

test.each([
  [['project', 'create', 'P', '--repo', 'plain'], /plain.*repository/],
  [['project', 'set', 'C'], /nothing to change/],
  [['card', 'list', 'NONE'], /no project "NONE"/],
  [['card', 'show', 'C-999'], /no card "C-999"/],
  [['card', 'move', 'C-1', 'nowhere'], /nowhere.*to_do/],
  [['card', 'log', 'C-1', '--round', '2'], /no round 2/],
])('%j is refused in one sentence', async (args, sentence) => {
  expectRefusal(await installation.raw(args), sentence);
});

test('a project keeps the settings that are not named', async () => {
  await installation.cli('project', 'set', 'C', '--max-rounds', '5', '--no-auto-merge');

  expect(await installation.cli('project', 'show', 'C')).toMatchObject({
    checkCommand: 'true',
    maxRounds: 5,
    autoMerge: false,
    repository: { url: join(installation.folder, 'repo') },
  });
});

test('a card is written, edited, archived and restored', async () => {
  await writeFile(join(installation.folder, 'text.md'), '\ufeff# Café\r\n\r\nText\r\n');
  const options = '--description-file text.md --after C-1 --tag a --tag b --criterion Works';
  const { key } = await installation.cli('card', 'add', 'C', 'Second', ...options.split(' '));
  const written = { description: '# Café\n\nText\n', criteria: ['Works'], column: 'to_do' };
  expect(await installation.cli('card', 'show', key)).toMatchObject({
    ...written,
    tags: ['a', 'b'],
    dependencies: ['C-1'],
  });

  await installation.cli('card', 'edit', key, '--priority', 'high', '--no-after', '--tag', 'c');
  expect(await installation.cli('card', 'show', key)).toMatchObject({
    ...written,
    priority: 'high',
    tags: ['c'],
    dependencies: [],
  });

  await installation.cli('card', 'archive', key);
  expect(
    await installation.cli('card', 'list', 'C', '--archived', '--search', 'second'),
  ).toMatchObject([{ key }]);
  expect((await installation.cli('card', 'restore', key)).archived).toBe(false);
});

test('search and needs print tables, and a watch of an archived card exits with 3', async () => {
  const { key } = await installation.cli(
    'card',
    'add',
    'C',
    'Jam',
    '--description',
    'Made of quince.',
  );
  const stuck = await installation.cli('card', 'add', 'C', 'Toast', '--after', key);
  await installation.cli('card', 'run', stuck.key);
  await installation.cli('card', 'archive', key);
  await eventually(async () => expect((await installation.cli('needs')).totalSize).toBe(1));

  expect((await installation.raw(['search', 'quin'])).stdout).toMatch(
    new RegExp(`^CARD .*\\n${key} +\\(archived\\) +description +Jam\\n +Made of quince\\.$`),
  );
  expect((await installation.raw(['needs'])).stdout).toMatch(
    new RegExp(`^CARD .*\\n${stuck.key} .*Toast · It depends on ${key}`),
  );
  expect((await installation.raw(['card', 'watch', key])).exitCode).toBe(3);
  expect((await installation.raw(['card', 'watch', stuck.key, '--wait'])).exitCode).toBe(2);
});

test('text from a card cannot inject terminal escapes', async () => {
  const text = 'Red \u001b[31m title \u001b]0;owned\u0007 back\r \u009b2J \u202eevil';
  const { key } = await installation.cli('card', 'add', 'C', 'Plain', '--description', text);
  await installation.cli('card', 'comment', key, text, '--note');

  for (const command of [['show'], ['show', '--json'], ['history']]) {
    const { stdout } = await installation.raw(['card', ...command, key]);
    expect(stdout).toContain('\\u001b[31m title');
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
});

test('a list holds the cards of every page', async () => {
  await installation.cli('project', 'create', 'MANY', '--repo', 'repo');
  const { token } = await installation.cli('key', 'create', 'filler');
  for (let number = 1; number <= 501; number++) {
    const response = await fetch(`${installation.url}/yardmaster.board.v1.CardService/CreateCard`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ project: 'MANY', title: `Card ${number}` }),
    });
    expect(await response.json()).toMatchObject({ key: `MANY-${number}` });
  }

  const cards = await installation.cli('card', 'list', 'MANY');

  expect(new Set(cards.map(({ key }) => key)).size).toBe(501);
});

test('YARDMASTER_TOKEN acts as a key, until the key is revoked', async () => {
  const { key, token } = await installation.cli('key', 'create', 'script', '--project', 'C');
  const env = {
    YARDMASTER_TOKEN: token,
    YARDMASTER_URL: installation.grpc,
    YARDMASTER_HOME: 'elsewhere',
  };

  const added = await installation.raw(['card', 'add', 'C', 'Filed', '--json'], { env });
  expect(JSON.parse(added.stdout).column).toBe('inbox');
  expectRefusal(await installation.raw(['card', 'run', 'C-1'], { env }), /key/);
  expectRefusal(
    await installation.raw(['card', 'run', 'C-1'], { env: { YARDMASTER_TOKEN: '' } }),
    /token/,
  );

  await installation.cli('key', 'revoke', key.id);
  expectRefusal(await installation.raw(['card', 'list', 'C'], { env }), /key|token/);
  expect(await installation.cli('key', 'list', '--project', 'C')).toEqual([]);
});

test('an invitation is a link, and can be withdrawn', async () => {
  const { url, invitation } = await installation.cli('member', 'invite', 'C', '--role', 'viewer');

  expect(url).toContain(`${installation.url}/invite#`);
  expect(await installation.cli('member', 'invitations', 'C')).toMatchObject([{ role: 'viewer' }]);
  await installation.cli('member', 'uninvite', 'C', invitation.id);
  expect(await installation.cli('member', 'list', 'C')).toMatchObject([
    { role: 'owner', admin: true },
  ]);
});

test('a workflow is exported, tried and applied', async () => {
  await installation.cli('project', 'create', 'W', '--repo', 'repo');
  await installation.cli('card', 'add', 'W', 'Waiting');
  const { stdout: yaml } = await installation.raw(['workflow', 'export', 'W']);
  await writeFile(join(installation.folder, 'w.yaml'), yaml.replaceAll('to_do', 'next'));
  const apply = ['workflow', 'apply', 'W', 'w.yaml'];

  expectRefusal(await installation.raw(apply), /to_do|To Do/);
  const { effects } = await installation.cli(...apply, '--move-cards', 'to_do=next', '--dry-run');
  expect(effects).toMatchObject([{ card: 'W-1', kind: 'move' }]);
  expect((await installation.cli('card', 'show', 'W-1')).column).toBe('to_do');

  await installation.cli(...apply, '--move-cards', 'to_do=next');
  await eventually(async () =>
    expect((await installation.cli('card', 'show', 'W-1')).column).toBe('next'),
  );
});
