// Installs Yardmaster outside the checkout, as a user would, and has it run one card to its merge.
// Then a TypeScript program, checked against the installed declarations, reads that card.
//
//   npm run try-package                  from the file that `npm pack` makes
//   npm run try-package -- --from-git    from this repository's last commit, by a git URL
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { access, mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import retry, { AbortError } from 'p-retry';
import type { Card } from '#contracts/board/v1/card';

const RETRY = { retries: Infinity, maxRetryTime: 180_000, minTimeout: 250, factor: 1 };

const { values } = parseArgs({ options: { 'from-git': { type: 'boolean' } } });
const checkout = new URL('..', import.meta.url);
const scratch = await realpath(await mkdtemp(join(tmpdir(), 'yardmaster-package-')));
const repository = join(scratch, 'repository');
const program = join(scratch, 'prefix/bin/yardmaster');

// Nothing may lead back to the checkout, or to an installation that the caller's shell points at.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^YARDMASTER_(?!CACHE$)/.test(name)),
);
env.PATH = env.PATH?.replace(/[^:]*node_modules\/\.bin:/g, '');
env.YARDMASTER_HOME = join(scratch, 'home');
const run = execa({ cwd: scratch, env, extendEnv: false });
const git = async (...args: string[]) => (await run('git', ['-C', repository, ...args])).stdout;
const yardmaster = async <T>(...args: string[]) =>
  JSON.parse((await run(program, [...args, '--json'])).stdout) as T;
const npm = run({ stderr: 'inherit' });

await install();
await createRepository();
const up = run(program, ['up', '--port', '0'], {
  stdio: ['ignore', 'inherit', 'inherit'],
  reject: false,
});
try {
  await mergeOneCard();
  await useClient();
} catch (error) {
  console.error(`The installation is kept in ${scratch}.`);
  throw error;
} finally {
  up.kill('SIGINT');
  await up;
}
assert.equal((await up).exitCode, 0, 'yardmaster up did not stop cleanly');
await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
console.log('The installed package ran a card to its merge, and its client read that card.');

async function install() {
  const source = values['from-git'] ? ['--install-links', `git+${checkout.href}`] : [await pack()];
  console.log(`Installing ${source.at(-1)}`);
  await npm`npm install --global --prefix ${join(scratch, 'prefix')} ${source}`;
}

async function pack() {
  const cwd = fileURLToPath(checkout);
  const { stdout } = await npm({ cwd })`npm pack --loglevel warn --pack-destination ${scratch}`;
  return join(scratch, stdout.split('\n').at(-1) ?? '');
}

async function createRepository() {
  await mkdir(repository);
  await writeFile(join(repository, 'README.md'), '# Trial\n');
  await git('init', '--initial-branch', 'main');
  await git('add', '.');
  const settings = ['user.name=Trial', 'user.email=trial@localhost', 'commit.gpgSign=false'];
  await git(...settings.flatMap((setting) => ['-c', setting]), 'commit', '--message', 'Start');
}

async function mergeOneCard() {
  const { url } = await whileUp(() => yardmaster<{ url: string }>('status'));
  assert.match(await (await fetch(url)).text(), /<script/, 'The web app is not served');

  await yardmaster(
    ...['project', 'create', 'TRY', '--repo', repository, '--auto-merge'],
    ...['--agent-command', 'echo "$YARDMASTER_CARD" > greeting.txt'],
    ...['--check', 'test -s greeting.txt'],
  );
  const { key } = await yardmaster<{ key: string }>('card', 'add', 'TRY', 'Write a greeting');
  await yardmaster('card', 'run', key);
  await whileUp(async () => {
    const { column, waiting } = await yardmaster<Card>('card', 'show', key);
    assert.equal(column, 'completed', `${key} stays in ${column}: ${waiting?.message}`);
  });
  assert.equal(await git('show', 'main:greeting.txt'), key);
}

async function useClient() {
  const installed = join(scratch, 'prefix/lib/node_modules/yardmaster');
  await access(join(installed, 'proto/yardmaster/board/v1/card.proto'));
  await mkdir(join(scratch, 'node_modules'));
  await symlink(installed, join(scratch, 'node_modules/yardmaster'));
  await writeFile(
    join(scratch, 'program.mts'),
    `import { allPages, type Card, connect } from 'yardmaster/client';
     import type { Board } from 'yardmaster/contracts/board/v1/card_service';

     const client = connect({ address: process.argv[2], token: process.env.KEY ?? '' });
     const project = 'TRY';
     const cards: Card[] = await allPages('cards', (page) => client.cards.listCards({ project, ...page }));
     // @ts-expect-error The declarations know that a board is no card.
     const board: Board = await client.cards.getCard({ card: cards[0].key });
     console.log(cards[0].column);
     client.close();`,
  );
  const tsc = fileURLToPath(new URL('node_modules/.bin/tsc', checkout));
  const types = ['--types', 'node', '--typeRoots', join(installed, 'node_modules/@types')];
  await run`${tsc} --strict --module nodenext ${types} program.mts`;

  const { grpc } = await yardmaster<{ grpc: string }>('status');
  const { token } = await yardmaster<{ token: string }>('key', 'create', 'trial');
  const { stdout } = await run({ env: { KEY: token } })`${process.execPath} program.mjs ${grpc}`;
  assert.equal(stdout, 'completed');
}

function whileUp<T>(probe: () => Promise<T>) {
  return retry(() => {
    const ended = up.exitCode ?? up.signalCode;
    if (ended !== null) throw new AbortError(`yardmaster up ended early (${ended})`);
    return probe();
  }, RETRY);
}
