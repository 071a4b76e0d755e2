import { admin } from '#testing';
import { SearchServiceDefinition } from '#contracts/board/v1/search';
import { wordsMigration } from '../src/search/words.migration.js';
import { openBoard } from './board.js';

let board: Awaited<ReturnType<typeof openBoard>>;
beforeAll(async () => (board = await openBoard()), 60_000);
afterAll(() => board.testbed.close());

const search = (request, caller = admin) =>
  board.testbed.client(SearchServiceDefinition, caller).searchCards(request);
const found = async (project, query) =>
  (await search({ project, query })).hits.map(({ key }) => key);

describe('search', () => {
  it('puts titles before descriptions before comments, and the archive after the board', async () => {
    const project = await board.project();
    const title = await board.add(project, { title: 'Export an invoice' });
    const archived = await board.add(project, { title: 'Print an invoice' });
    const begun = await board.add(project, { title: 'Invoices by mail' });
    const described = await board.add(project, {
      description: 'First line.\nOne two three four five six INVOICE <b>total</b>',
    });
    const commented = await board.add(project);
    await board.add(project, { title: 'Reinvoice' });
    await board.api.archiveCard({ card: archived });
    await board.api.createComment({ card: commented, text: 'See the invoice.' });

    expect((await search({ project, query: 'invoice' })).hits).toMatchObject([
      { key: title, foundIn: 'title', excerpt: '', column: 'to_do' },
      { key: archived, archived: true },
      { key: begun },
      {
        key: described,
        foundIn: 'description',
        excerpt: '…three four five six INVOICE <b>total</b>',
      },
      { key: commented, foundIn: 'comment', excerpt: 'See the invoice.' },
    ]);
    expect(await search({ project, query: 'invoice', limit: 4 })).toMatchObject({ more: true });
    expect(await search({ project, query: 'invoice', limit: 5 })).toMatchObject({ more: false });
    expect(await found(project, 'see card inv')).toEqual([commented]);
    expect(await found(project, described.toLowerCase())).toEqual([described]);
    expect(await found(project, '2')).toEqual([archived]);
    for (const query of ['', "') & !:* %", 'invoice zebra', 'created'])
      expect(await found(project, query)).toEqual([]);
  });

  it('follows an edit, and keeps the comments', async () => {
    const project = await board.project();
    const card = await board.add(project, { title: 'Old café' });
    await board.api.createComment({ card, text: '登录 שלום', note: true });
    await board.api.updateCard({ card, fields: { title: 'New café' }, updateMask: ['title'] });
    expect(await found(project, 'old')).toEqual([]);
    expect(await found(project, 'new CAFE 登录 שלום')).toEqual([card]);
  });

  it("keeps to the caller's projects", async () => {
    const [mine, other] = [await board.project(), await board.project()];
    const own = await board.add(mine, { title: 'Quince' });
    const hidden = await board.add(other, { title: 'Quince' });
    const viewer = { ...admin, admin: false, roles: { [mine]: 'viewer' } };
    expect(await found(undefined, 'quince')).toEqual([hidden, own]);
    expect((await search({ query: 'quince' }, viewer)).hits).toMatchObject([{ key: own }]);
    expect((await search({ query: hidden }, viewer)).hits).toEqual([]);
    await expect(search({ query: 'quince', project: other }, viewer)).rejects.toMatchObject({
      reason: 'NO_PROJECT',
    });
  });

  it('refuses what is past its limits', async () => {
    const query = Array.from({ length: 33 }, (_, index) => `w${index}`).join(' ');
    await expect(search({ query })).rejects.toThrow('at most 32 words');
    await expect(search({ query: 'a', limit: 101 })).rejects.toThrow('at most 100 cards');
  });

  it('finds an old card among more than it ranks, by a rare word or by two common ones', async () => {
    const project = await board.project();
    const old = await board.add(project, { title: 'Red green needle' });
    await board.testbed.query(
      `WITH copies AS (
         INSERT INTO board.cards SELECT copy.* FROM board.cards first, generate_series(2, 600) n,
           jsonb_populate_record(first, jsonb_build_object('key', project || '-' || n, 'number', n)) copy
          WHERE first.key = $1 RETURNING *)
       INSERT INTO board.card_words
       SELECT key, (ARRAY['red', 'green'])[number % 2 + 1], 1, project, number FROM copies`,
      [old],
    );
    expect(await found(project, 'red needle')).toEqual([old]);
    expect(await found(project, 'red green')).toEqual([old]);
    expect((await found(project, 'red'))[0]).toBe(`${project}-600`);
  });

  it('indexes, on an upgrade, the cards and comments that were there', async () => {
    const results = await board.testbed
      .query(
        `
      CREATE SCHEMA earlier; SET search_path = earlier;
      CREATE TABLE cards AS SELECT * FROM board.cards LIMIT 0;
      ALTER TABLE cards ADD PRIMARY KEY (key);
      CREATE TABLE card_words (card text PRIMARY KEY, words tsvector);
      CREATE TABLE history (card text, kind text, text text);
      INSERT INTO cards (key, project, number, title) VALUES ('C-1', 'C', 1, 'Café');
      INSERT INTO card_words VALUES ('C-1', 'cafe menu');
      INSERT INTO history VALUES ('C-1', 'comment', 'Crème, 登录!'), ('C-1', 'moved', 'Moved.');
      ${wordsMigration.sql}`,
      )
      .then(() =>
        board.testbed.query('SELECT word, place FROM earlier.card_words ORDER BY place, word'),
      );
    expect(results.map(({ word, place }) => `${word} ${place}`)).toEqual([
      ...['cafe 1', 'menu 2'],
      ...['creme 3', '录 3', '登 3'],
    ]);
  });
});

describe('filters', () => {
  let project: string;
  const numbers = (cards) => cards.map(({ key }) => Number(key.split('-')[1])).sort();

  beforeAll(async () => {
    project = await board.project();
    const add = (fields) => board.add(project, fields);
    const epic = await add({ type: 'epic' });
    const story = await add({ parent: epic, priority: 'high', assignee: { person: admin.id } });
    await add({ parent: story, type: 'task', tags: ['gpu', 'linux'], column: 'inbox' });
    await add({ parent: epic, type: 'epic' });
    const running = await add({ type: 'bug', priority: 'high', title: 'Crash on start' });
    await board.api.runCard({ card: running });
    await board.nextRound(running);
    await board.api.runCard({ card: await add({ type: 'bug' }) });
    await board.api.archiveCard({ card: await add({ type: 'bug', title: 'Crash' }) });
  });

  it.each([
    [{ types: ['bug', 'Task'] }, [3, 5, 6]],
    [{ types: ['bug'], priorities: ['high'] }, [5]],
    [{ assignees: ['me'] }, [2]],
    [{ assignees: ['developer'] }, [5, 6]],
    [{ assignees: ['none', 'me'] }, [1, 2, 3, 4]],
    [{ tags: ['GPU', 'mac'] }, [3]],
    [{ epics: ['1'] }, [1, 2, 3]],
    [{ epics: ['none'] }, [5, 6]],
    [{ epics: ['none', '4'] }, [4, 5, 6]],
    [{ states: ['running'] }, [5]],
    [{ states: ['waiting'], types: ['bug', 'story'] }, [2, 6]],
    [{ states: ['needs_person'] }, []],
    [{ query: 'cra' }, [5]],
    [{ query: 'crash', priorities: ['low'] }, []],
  ])('%j lists and counts %j', async ({ query, epics = [], ...fields }, expected) => {
    const keys = epics.map((epic) => (epic === 'none' ? epic : `${project}-${epic}`));
    const request = { project, query, filter: { ...fields, epics: keys } };
    const { cards } = await board.api.listCards(request);
    expect(numbers(cards)).toEqual(expected);
    const { columns } = await board.api.getBoard({ ...request, pageSize: 1 });
    for (const { slug, cardCount, cards: first } of columns) {
      const all = cards.filter(({ column }) => column === slug);
      expect([cardCount, numbers(first)]).toEqual([all.length, numbers(all.slice(0, 1))]);
    }
  });

  it('names the choices when a value is wrong', async () => {
    await expect(board.api.getBoard({ project, filter: { states: ['asleep'] } })).rejects.toThrow(
      'There is no state "asleep"; choose one of: running, waiting, needs_person.',
    );
  });
});
