import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { randomBytes } from 'node:crypto';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { VERSION } from '#installation';
import { createRepository, eventually, prepareInstallation, query, until } from '#testing';

const opened = [];
async function prepare(options) {
  opened.push(await prepareInstallation(options));
  return opened.at(-1);
}

let first, git, file, keyFile;

/** A project with a secret, and a card that waits for a runner. */
beforeAll(async () => {
  first = await prepare({ embedded: true, args: ['--no-runner'] });
  await first.up();
  git = await createRepository(join(first.folder, 'shop'));
  const agent = 'printf %s "$GREETING" | wc -c > hello';
  const options = ['--agent-command', agent, '--check', 'test -s hello', '--auto-merge'];
  await first.cli('project', 'create', 'B', '--repo', 'shop', ...options);
  await first.raw(['secret', 'set', 'B', 'GREETING', '--for', 'work'], { input: 'good morning' });
  await first.cli('card', 'add', 'B', 'Greet\tthe \\. whole 🌍');
  await first.cli('card', 'run', 'B-1');
  [file, keyFile] = ['b.backup', 'b.key'].map((name) => join(first.folder, name));
  await first.cli('backup', file, '--key-file', keyFile);
  await first.stop();
}, 120_000);
afterAll(async () => {
  for (const installation of opened.reverse()) await installation.close();
}, 120_000);

async function refusalOf(installation, ...args) {
  const { exitCode, stderr } = await installation.raw(args);
  expect(exitCode).toBe(1);
  return stderr.split('\n').at(-1);
}

test('a backup and its key are private, apart, and never overwritten', async () => {
  for (const path of [file, keyFile]) expect((await stat(path)).mode & 0o777).toBe(0o600);
  const key = (await readFile(keyFile, 'utf8')).trim();
  expect(gunzipSync(await readFile(file)).includes(key)).toBe(false);
  expect(await refusalOf(first, 'backup', file)).toContain('overwrites nothing');
  expect(await refusalOf(first, 'restore', file)).toContain('is not empty');
}, 60_000);

test('a restore refuses a wrong key and a bad file, and leaves the database empty', async () => {
  const target = await prepare();
  const bytes = await readFile(file);
  const edited = (from, to) =>
    gzipSync(Buffer.from(gunzipSync(bytes).toString('latin1').replace(from, to), 'latin1'));
  async function restore(contents, key = keyFile) {
    await writeFile(join(target.folder, 'given'), contents);
    return refusalOf(target, 'restore', 'given', '--key-file', key);
  }

  await writeFile(join(target.folder, 'wrong'), 'f'.repeat(64));
  expect(await restore(bytes, 'wrong')).toContain('not the encryption key');
  expect(await restore('notes')).toContain('is not a backup');
  expect(await restore(bytes.subarray(0, -400))).toContain('cut short');
  expect(await restore(bytes.subarray(0, -4))).toContain('cut short');
  expect(await restore(edited(VERSION, VERSION.replace(/^\d/, '9')))).toContain('newer');
  expect(await restore(edited('Demos17', 'Later17'))).toContain('newer');

  const schemas = `SELECT FROM pg_namespace WHERE nspname = 'board'`;
  expect(await query(target.env.YARDMASTER_DATABASE_URL, schemas)).toEqual([]);
  expect(await readdir(target.folder)).not.toContain('yardmaster');
}, 120_000);

test("several databases are restored, and NATS's later events do not come back", async () => {
  const [a, b, c, d] = [await prepare(), await prepare(), await prepare(), await prepare()];
  const env = {
    ...a.env,
    YARDMASTER_ENCRYPTION_KEY: (await readFile(keyFile, 'utf8')).trim(),
    YARDMASTER_DISPATCHER_DATABASE_URL: b.env.YARDMASTER_DATABASE_URL,
  };
  Object.assign(a.env, env);
  await a.cli('restore', file);
  await a.up(['--no-runner']);
  await a.cli('backup', 'second.backup');
  await a.cli('card', 'stop', 'B-1');
  await a.cli('card', 'run', (await a.cli('card', 'add', 'B', 'Too late')).key);

  // The same stream, and new databases.
  const restored = await prepare({
    embedded: true,
    env: {
      ...env,
      YARDMASTER_HOME: c.home,
      YARDMASTER_DATABASE_URL: c.env.YARDMASTER_DATABASE_URL,
      YARDMASTER_DISPATCHER_DATABASE_URL: d.env.YARDMASTER_DATABASE_URL,
    },
  });
  const second = join(a.folder, 'second.backup');
  expect(await refusalOf(restored, 'restore', second)).toContain('Services are reading');
  await a.stop();
  // As for a consumer that was behind: the stream would deliver all that it holds.
  const nats = await connectTo(env.YARDMASTER_NATS_URL);
  await (
    await jetstreamManager(nats)
  ).consumers.delete(env.YARDMASTER_NATS_PREFIX, 'dispatcher-wanted-jobs');
  await nats.close();
  await restored.cli('restore', second);
  await restored.up(['--no-runner']);

  await restored.cli('card', 'add', 'B', 'Not run');
  await restored.cli('card', 'run', (await restored.cli('card', 'add', 'B', 'Run')).key);
  await eventually(async () => {
    const jobs = 'SELECT card, state FROM dispatcher.job ORDER BY card';
    expect(await query(d.env.YARDMASTER_DATABASE_URL, jobs)).toEqual([
      { card: 'B-1', state: 'queued' },
      { card: 'B-3', state: 'queued' },
    ]);
  });
  await restored.stop();
}, 180_000);

test("a database's owner, who is no superuser, backs up and restores it", async () => {
  const [target, role] = [await prepare(), `owner_${randomBytes(6).toString('hex')}`];
  const asAdmin = (sql) => query(process.env.YARDMASTER_TEST_DATABASE_URL, sql);
  const url = new URL(target.env.YARDMASTER_DATABASE_URL);
  const database = url.pathname.slice(1);
  await asAdmin(`CREATE ROLE ${role} LOGIN PASSWORD 'x'`);
  await asAdmin(`ALTER DATABASE ${database} OWNER TO ${role}`);
  Object.assign(target.env, {
    YARDMASTER_DATABASE_URL: Object.assign(url, { username: role, password: 'x' }).href,
    // With its line end, as in a Kubernetes Secret that was made from the file.
    YARDMASTER_ENCRYPTION_KEY: await readFile(keyFile, 'utf8'),
  });
  try {
    await target.cli('restore', file);
    await target.up(['--no-runner']);
    await target.cli('card', 'add', 'B', 'Another');
    const counted = 'SELECT sum(cards)::int AS cards FROM board.column_counts';
    expect(await query(url.href, counted)).toEqual([{ cards: 2 }]);
    await target.cli('backup', 'again.backup', '--key-file', keyFile);
  } finally {
    await opened.pop().close();
    await asAdmin(`DROP ROLE ${role}`);
  }
}, 120_000);

test('a backup restored into an empty installation finishes the waiting card', async () => {
  // With `up` stopped, the backup starts the private Postgres for itself.
  const { file: cold } = await first.cli('backup', 'cold.backup');
  const restored = await prepare({ embedded: true, args: ['--disposable'] });
  expect(await refusalOf(restored, 'restore', cold)).toContain('needs the encryption key');
  await restored.cli('restore', cold, '--key-file', join(first.home, 'secrets.json'));
  await restored.up();

  await until(
    async () => (await restored.cli('card', 'show', 'B-1')).column === 'completed',
    60_000,
  );
  expect((await git.run(['show', 'main:hello'])).trim()).toBe('12');
  expect((await restored.cli('card', 'show', 'B-1')).title).toContain('\\. whole 🌍');
  expect(await restored.cli('audit', '--card', 'b-1', '--since', '1h')).toMatchObject([
    { action: 'WorkService/RunCard' },
    { action: 'CardService/CreateCard' },
  ]);
}, 180_000);

function connectTo(url) {
  const { host, username, password } = new URL(url);
  return connect({ servers: host, user: username, pass: password });
}
