import { Database, queryPrepared, sqlStateOf } from '#database';
import { createLogger } from '#telemetry';
import { openTestbed } from '#testing';

const ADD = 'INSERT INTO notes (text) VALUES ($1) RETURNING id';

let testbed, database;
beforeAll(async () => {
  testbed = await openTestbed();
  database = await Database.open({
    url: testbed.env.YARDMASTER_DATABASE_URL,
    poolSize: 1,
    silenceMs: 20_000,
    schema: 'sample',
    entities: [],
    migrations: [
      { name: 'Notes1798704000000', sql: 'CREATE TABLE notes (id serial, text text UNIQUE)' },
    ],
    logger: createLogger('sample', 'silent'),
  });
});
afterAll(async () => {
  await database.close();
  await testbed.close();
});
beforeEach(() => database.manager.query('TRUNCATE notes'));

const texts = async () =>
  (await database.manager.query('SELECT text FROM notes ORDER BY id')).map(({ text }) => text);

it('prepares each text once, however many there are', async () => {
  const statements = Array.from({ length: 250 }, (_, at) => `SELECT $1::int + ${at} AS total`);
  for (const sql of [...statements, ...statements]) await queryPrepared(database.manager, sql, [1]);
  const prepared = await database.manager.query(
    `SELECT statement FROM pg_prepared_statements WHERE statement LIKE '%AS total'`,
  );
  expect(prepared.map(({ statement }) => statement).sort()).toEqual(statements.sort());
});

it('runs statements that are started together in their order', async () => {
  const notes = Array.from({ length: 50 }, (_, at) => `note ${at}`);
  await database.transaction((tx) => Promise.all(notes.map((it) => queryPrepared(tx, ADD, [it]))));
  expect(await texts()).toEqual(notes);
});

it('reports the first of them that fails, undoes all, and leaves the connection usable', async () => {
  const other = 'INSERT INTO notes (text) VALUES (lower($1))';
  const failure = await database
    .transaction((tx) =>
      Promise.all([ADD, ADD, other, other].map((sql) => queryPrepared(tx, sql, ['a']))),
    )
    .catch((error) => error);
  expect(sqlStateOf(failure)).toBe('23505');
  await queryPrepared(database.manager, other, ['B']);
  expect(await texts()).toEqual(['b']);
});

it('refuses a statement that comes after its transaction', async () => {
  const over = await database.transaction(async (tx) => tx);
  await expect(queryPrepared(over, ADD, ['late'])).rejects.toThrow('is over');
  expect(await texts()).toEqual([]);
});
