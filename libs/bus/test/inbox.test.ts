import { busMigrations, fenceOff, Inbox } from '#bus';
import { Database } from '#database';
import { createLogger } from '#telemetry';
import { openTestbed } from '#testing';

const notes = {
  name: 'Notes1798704000000',
  sql: 'CREATE TABLE notes (text text PRIMARY KEY, tx xid8)',
};

let testbed, database, inbox;
beforeAll(async () => {
  testbed = await openTestbed();
  database = await Database.open({
    url: testbed.env.YARDMASTER_DATABASE_URL,
    poolSize: 5,
    silenceMs: 20_000,
    schema: 'sample',
    entities: [],
    migrations: [...busMigrations, notes],
    logger: createLogger('sample', 'silent'),
  });
  inbox = new Inbox(database);
});
afterAll(async () => {
  await database.close();
  await testbed.close();
});
beforeEach(() => database.manager.query('TRUNCATE notes, inbox'));

const note = (tx, text) => tx.query('INSERT INTO notes VALUES ($1, pg_current_xact_id())', [text]);
const stored = () => database.manager.query('SELECT text, tx FROM notes ORDER BY text');
const texts = async () => (await stored()).map(({ text }) => text);
const deliver = (key, version, text = `${key}${version}`) =>
  inbox.applyGrouped({ topic: 't', key, version, message: { project: 'P' } }, (tx) =>
    note(tx, text),
  );

describe('a step before the commit', () => {
  it('runs after the work, in the same transaction', async () => {
    await database.transaction(async (tx) => {
      tx.beforeCommit(() => note(tx, 'last'));
      expect(await tx.query('SELECT text FROM notes')).toEqual([]);
      await note(tx, 'first');
    });
    const [first, last] = await stored();
    expect(last).toEqual({ text: 'last', tx: first.tx });
  });

  it('that fails undoes its transaction, and gives the cause', async () => {
    let announced = false;
    const failing = database.transaction(async (tx) => {
      tx.afterCommit(() => (announced = true));
      tx.beforeCommit(() => note(tx, 'a'));
      await note(tx, 'a');
    });
    await expect(failing).rejects.toThrow('duplicate key');
    expect([announced, await texts()]).toEqual([false, []]);
  });
});

describe('a backlog of events', () => {
  it('shares a transaction, in which only the latest of each thing is applied, once', async () => {
    await Promise.all([
      deliver('a', '1'),
      ...[deliver('b', '9'), deliver('b', '10'), deliver('b', '10'), deliver('c', '2')],
    ]);
    const [first, second, third] = await stored();
    expect(await texts()).toEqual(['a1', 'b10', 'c2']);
    expect(second.tx).toBe(third.tx);
    expect(second.tx).not.toBe(first.tx);
  });

  it('fails only the event that is at fault, which can come again', async () => {
    const outcomes = await Promise.allSettled([
      deliver('a', '1'),
      ...[deliver('b', '2'), deliver('c', '3', 'a1'), deliver('d', '4')],
    ]);
    const failed = outcomes.map(({ status }) => status === 'rejected');
    expect(failed).toEqual([false, false, true, false]);
    await deliver('c', '3');
    expect(await texts()).toEqual(['a1', 'b2', 'c3', 'd4']);
  });
});

it("applies no event of a removed project, but those of a new one with the project's key", async () => {
  await database.transaction((tx) => fenceOff(tx, { project: 'GONE', version: 4, lastCard: 7 }));
  const ofCard = (card) =>
    inbox.applyGrouped(
      { topic: 't', key: card, version: '1', message: { project: card.split('-')[0], card } },
      (tx) => note(tx, card),
    );
  for (const card of ['GONE-1', 'GONE-7', 'GONE-8', 'GONE-TRIAL', 'KEPT-1']) await ofCard(card);
  for (const version of [4, 5]) {
    const message = { key: 'GONE', version };
    const event = { topic: 'project', key: 'GONE', version: `${version}`, message };
    await inbox.apply(event, async (tx) => note(tx, `version ${version}`));
  }
  expect(await texts()).toEqual(['GONE-8', 'GONE-TRIAL', 'KEPT-1', 'version 5']);
});
