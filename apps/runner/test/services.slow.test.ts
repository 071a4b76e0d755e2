import { dirname } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { ensureProgram } from '#embedded';
import { registryAccess, until } from '#testing';
import { Rig, succeeds, WAIT } from './rig.js';

const rig = new Rig(registryAccess());
let postgres;
beforeAll(async () => {
  postgres = dirname((await ensureProgram('postgres')).path);
  await rig.open();
  await rig.startRunner();
});
afterAll(() => rig.close());

/** It would fail on a database that another job uses too. */
const SUITE = `import assert from 'node:assert';
import test from 'node:test';
import pg from 'pg';

test('an order is stored', async () => {
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  await client.query('CREATE TABLE orders (card text)');
  await client.query('INSERT INTO orders VALUES ($1)', [process.env.YARDMASTER_CARD]);
  const { rows } = await client.query('SELECT card FROM orders');
  await client.end();
  assert.deepEqual(rows, [{ card: process.env.YARDMASTER_CARD }]);
});
`;

test('two cards at once run a test suite, each against its own Postgres on port 5432', async () => {
  const manifest = {
    type: 'module',
    scripts: { test: 'node --test' },
    dependencies: { pg: '8.23.1' },
  };
  await rig.addProject('SHOP', undefined, {
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify(manifest),
    'orders.test.js': SUITE,
  });
  const command = `${postgres}/initdb -A trust --no-sync /tmp/db && ${postgres}/postgres -D /tmp/db -k /tmp`;
  const readyCommand = `grep -q ready /tmp/db/postmaster.pid`;
  rig.gateway.environment = {
    installCommand: 'npm install --no-audit',
    variables: { DATABASE_URL: 'postgres://job@localhost:5432/postgres' },
    services: [{ name: 'db', command, readyCommand }],
  };
  const cards = [rig.card('SHOP'), rig.card('SHOP')];
  const rounds = cards.map((card) => card.round(`echo both; ${WAIT}; npm test`));
  await until(() => rounds.every(({ output }) => output.includes('both')), 120_000);
  for (const card of cards) await card.release();
  for (const round of rounds) {
    expect((await succeeds(round)).summary).toMatch(/# pass 1\n# fail 0/);
    expect(round.progress.refusedHosts).toEqual([]);
  }
}, 180_000);

test('a service that fails is named with its last line, and the check does not run', async () => {
  rig.gateway.environment = { services: [{ name: 'db', command: 'echo no data folder; exit 2' }] };
  const check = await rig.card().checkHead('echo checked');
  expect(await check.ended()).toMatchObject({
    result: Result.REJECTED,
    summary: expect.stringMatching(/^The service db exited with 2 \(no data folder\)/),
  });
  expect(check.output).toBe('no data folder\n');
});

test('a daemon lives as long as the job, and shares its /tmp, which is on disk', async () => {
  const daemon = `(trap 'touch ~/ended; exit' TERM; touch /tmp/up; sleep 600 & wait) >/dev/null &`;
  const command = `${daemon} until [ -e /tmp/up ]; do sleep 0.02; done`;
  rig.gateway.environment = { services: [{ name: 'daemon', command }] };
  const card = rig.card();
  const sameDisk = '[ "$(stat -c %d /tmp)" = "$(stat -c %d .)" ]';
  await succeeds(card.round(`test -e /tmp/up && test ! -e ~/ended && ${sameDisk}`));
  rig.gateway.environment = {};
  await succeeds(card.round('test -e ~/ended && test ! -e /tmp/up'));
});

test('a job that is stopped while it waits for a service ends', async () => {
  rig.gateway.environment = { services: [{ name: 'slow', command: 'sleep 600' }] };
  const round = rig.card().round('true');
  await until(() => round.all('notice').length > 0);
  round.instruct({ stop: true });
  expect((await round.ended()).result).toBe(Result.STOPPED);
});
