import { busMigrations, fenceOff, Inbox } from '#bus';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { createLogger } from '#telemetry';
import { openTestbed } from '#testing';

const notes = {
  name: 'Notes1798704000000',
  sql: 'CREATE TABLE notes (text text PRIMARY KEY, tx xid8)',
};

let yard, database, inbox;
beforeAll(async () => {
  yard = await openTestbed();
  database = await Database.open({
    url: yard.env.YARDMASTER_DATABASE_URL,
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
  await yard.close();
});
beforeEach(() => database.manager.query('TRUNCATE notes, inbox'));

const note = (tx, text) =>
  tx.defer(tx.query('INSERT INTO notes VALUES ($1, pg_current_xact_id())', [text]));
const stored = () => database.manager.query('SELECT text, tx FROM notes ORDER BY text');
const texts = async () => (await stored()).map(({ text }) => text);
const deliver = (key, version, text = `${key}${version}`, read = undefined) =>
  inbox.applyGrouped(
    { topic: 't', key, version, message: { project: 'P' } },
    { read, work: async (tx) => note(tx, text) },
  );

describe('a deferred statement', () => {
  it('is seen by the statements after it', async () => {
    const seen = await database.transaction((tx) => {
      note(tx, 'a');
      return tx.query('SELECT text FROM notes');
    });
    expect(seen).toEqual([{ text: 'a' }]);
  });

  it.each([
    ['last', async () => undefined],
    ['before a read', (tx) => tx.query('SELECT 1')],
  ])('that fails %s undoes its transaction, and gives the cause', async (_, rest) => {
    let announced = false;
    const failing = database.transaction(async (tx) => {
      tx.afterCommit(() => (announced = true));
      note(tx, 'a');
      note(tx, 'a');
      await rest(tx);
    });
    await expect(failing).rejects.toThrow('duplicate key');
    expect([announced, await texts()]).toEqual([false, []]);
  });

  it('does not hide the failure of a read before it', async () => {
    const failing = database.transaction((tx) => {
      const reading = tx.query('SELECT 1 / 0');
      note(tx, 'a');
      return reading;
    });
    await expect(failing).rejects.toThrow('division by zero');
  });

  it('is named as the cause, though one behind it is heard to fail sooner', async () => {
    const failing = database.transaction(async (tx) => {
      const first = tx.query('SELECT 1 / 0');
      const second = tx.query('SELECT 1');
      tx.defer(Promise.allSettled([first, second]).then(() => first));
      tx.defer(second);
    });
    await expect(failing).rejects.toThrow('division by zero');
  });
});

it('gets its connection back from reads that fail before it has come', async () => {
  const read = (db) => Promise.all([db.query('SELECT 1'), Promise.reject(new Error('Early'))]);
  for (let times = 0; times < 6; times++) {
    await expect(database.together(read)).rejects.toThrow('Early');
  }
  expect(await database.answers()).toBe(true);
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

  it('has the answer to every read before it begins any work', async () => {
    const steps = [];
    const slowly = (key) =>
      inbox.applyGrouped(
        { topic: 't', key, version: '1', message: { project: 'P' } },
        {
          read: (tx) => tx.query('SELECT pg_sleep(0.02)').then(() => steps.push(`read ${key}`)),
          work: async () => steps.push(`work ${key}`),
        },
      );
    await Promise.all([deliver('a', '1'), slowly('b'), slowly('c')]);
    expect(steps).toEqual(['read b', 'read c', 'work b', 'work c']);
  });

  it('does not pass for applied after the read of an old event has failed', async () => {
    await deliver('a', '2');
    const old = deliver('a', '1', 'old', (tx) => tx.query('SELECT 1 / 0'));
    await expect(old).rejects.toThrow('division by zero');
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
  const ofCard = (card, read?) =>
    inbox.applyGrouped(
      { topic: 't', key: card, version: '1', message: { project: card.split('-')[0], card } },
      { read, work: async (tx) => note(tx, card) },
    );
  await ofCard('GONE-7', () => Promise.reject(new Refusal('NOT_FOUND', 'NO_PROJECT', 'Gone.')));
  for (const card of ['GONE-1', 'GONE-8', 'GONE-TRIAL', 'KEPT-1']) await ofCard(card);
  for (const version of [4, 5]) {
    const message = { key: 'GONE', version };
    const event = { topic: 'project', key: 'GONE', version: `${version}`, message };
    await inbox.apply(event, async (tx) => note(tx, `version ${version}`));
  }
  expect(await texts()).toEqual(['GONE-8', 'GONE-TRIAL', 'KEPT-1', 'version 5']);
});
