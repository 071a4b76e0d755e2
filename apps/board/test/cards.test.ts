import { admin, key, person } from '#testing';
import { openBoard } from './board.js';

let board, api;
beforeAll(async () => ({ api } = board = await openBoard()));
afterAll(() => board.testbed.close());

const update = (card, fields, caller = admin) =>
  board.as(caller).updateCard({ card, fields, updateMask: Object.keys(fields) });
const keysIn = async (request) => (await api.listCards(request)).cards.map(({ key }) => key);

describe('bad input', () => {
  it.each([
    [{ title: ' \n' }, 'needs a title'],
    [{ title: '🎉'.repeat(501) }, 'at most 500 characters'],
    [{ description: 'x'.repeat(256 * 1024 + 1) }, '256 KiB'],
    [{ type: 'saga' }, 'no card type "saga"; choose one of: epic'],
    [{ column: 'nope' }, 'no column "nope"; choose one of: inbox, to_do'],
    [{ parent: 'X-9' }, 'no card "X-9"'],
    [{ tags: ['two words'] }, 'is no tag'],
    [{ assignee: { agent: 'nobody' } }, 'no agent "nobody"'],
  ])('refuses case %#, and uses up no number', async (fields, sentence) => {
    const project = await board.project();
    await expect(board.add(project, fields)).rejects.toThrow(sentence);
    expect(await board.add(project)).toBe(`${project}-1`);
  });

  it('takes a title, a description and a comment up to their limits, and no edit past them', async () => {
    const full = 'é'.repeat(128 * 1024);
    const card = await board.add(await board.project(), {
      title: '🎉'.repeat(500),
      description: full,
    });
    await api.createComment({ card, text: full });
    await expect(api.createComment({ card, text: `${full}x` })).rejects.toThrow('256 KiB');
    await expect(update(card, { description: `${full}x` })).rejects.toThrow('256 KiB');
    await expect(update(card, { title: 'x'.repeat(501) })).rejects.toThrow('500 characters');
  });

  it('reads keys, columns and words in any case', async () => {
    const project = await board.project();
    const card = await board.add(project.toLowerCase(), {
      type: 'Bug',
      column: 'To Do',
      tags: ['GPU'],
    });
    expect(await board.get(card.toLowerCase())).toMatchObject({
      type: 'bug',
      column: 'to_do',
      tags: ['gpu'],
    });
  });

  it('leaves no project behind when its repository is refused', async () => {
    await expect(api.createProject({ key: 'NEW', repository: '/nowhere' })).rejects.toThrow(
      'No repository',
    );
    await api.createProject({ key: 'new', repository: '/repo' });
    await expect(api.createProject({ key: 'NEW', repository: '/repo' })).rejects.toThrow('already');
    await expect(api.createProject({ key: 'A1', repository: '/repo' })).rejects.toThrow('letters');
    await expect(api.runCard({ card: 'NONE-1' })).rejects.toThrow('no card "NONE-1"');
  });
});

it('makes one card and one comment of a repeated request', async () => {
  const project = await board.project();
  const [card, same] = await Promise.all([1, 2].map(() => board.add(project, { requestId: 'r' })));
  expect(same).toBe(card);
  const comments = await Promise.all(
    [1, 2].map(() => api.createComment({ card, text: 'Hi', requestId: 'r' })),
  );
  expect(comments[1].id).toBe(comments[0].id);
});

it('lets only one of two people who saw the same version edit or move', async () => {
  const card = await board.add(await board.project());
  const results = await Promise.allSettled([
    api.updateCard({ card, fields: { title: 'Mine' }, updateMask: ['title'], version: 1 }),
    api.moveCard({ card, column: 'inbox', version: 1 }),
  ]);
  expect(results.map(({ reason }) => reason?.reason).sort()).toEqual(['STALE_VERSION', undefined]);
});

describe('families', () => {
  it('refuses links that would make a card wait for itself', async () => {
    const project = await board.project();
    const epic = await board.add(project, { type: 'epic' });
    const story = await board.add(project, { parent: epic });
    const sibling = await board.add(project, { parent: epic, dependencies: [story] });
    const other = await board.add(project, { dependencies: [epic] });

    const circles = [
      [story, { dependencies: [sibling] }],
      [story, { dependencies: [epic] }],
      [story, { dependencies: [other] }],
      [epic, { dependencies: [story] }],
      [other, { parent: epic }],
    ];
    for (const [card, links] of circles)
      await expect(update(card, links)).rejects.toThrow('wait for itself');
    await expect(update(epic, { parent: story })).rejects.toThrow('lies under');
    await expect(board.add(project, { parent: story, dependencies: [epic] })).rejects.toThrow(
      'wait for itself',
    );
  });

  it('nests eight deep, and no deeper', async () => {
    const project = await board.project();
    const line = [];
    while (line.length < 8) line.push(await board.add(project, { parent: line.at(-1) }));
    await expect(board.add(project, { parent: line.at(-1) })).rejects.toThrow('at most 8');
    await expect(update(line[0], { parent: await board.add(project) })).rejects.toThrow(
      'at most 8',
    );
  });

  it('rolls up leaves, and closes open descendants with their parent', async () => {
    const project = await board.project();
    const epic = await board.add(project, { type: 'epic', column: 'inbox' });
    const story = await board.add(project, { parent: epic });
    const tasks = [];
    while (tasks.length < 3) tasks.push(await board.add(project, { parent: story, type: 'task' }));
    await api.acceptCard({ card: tasks[0] });
    await api.archiveCard({ card: tasks[1] });
    await board.shows(epic, { rollup: { done: 1, total: 2 } });

    await expect(api.moveCard({ card: story, column: 'completed' })).rejects.toThrow(tasks[2]);
    const closed = await api.moveCard({ card: epic, column: 'completed', withDescendants: true });
    expect(closed).toMatchObject({
      rollup: { done: 2, total: 2 },
      children: [{ standing: 'done' }],
    });
  });

  it('holds work for an inherited dependency, and frees it with nobody looking', async () => {
    const project = await board.project();
    const first = await board.add(project);
    const parent = await board.add(project, { dependencies: [first], tags: ['gpu'] });
    const card = await board.add(project, { parent, column: 'in_progress' });
    await board.shows(card, { parking: { reason: 'dependency' }, rounds: [] });
    await api.archiveCard({ card: first });
    const waiting = { message: expect.stringContaining('archived') };
    await board.shows(card, { waiting, needs: 'member', leftToPerson: false });
    const { cards } = await api.listCards({ project, filter: { states: ['needs_person'] } });
    expect(cards.map(({ key }) => key)).toContain(card);
    expect(await api.restoreCard({ card: first })).toMatchObject({ leftToPerson: true });
    await board.shows(card, { waiting: { reason: 'dependency' }, needs: undefined });
    await api.acceptCard({ card: first });
    expect((await board.nextRound(card)).job.tags).toEqual([{ name: 'gpu', source: parent }]);
  });
});

describe('WIP', () => {
  it('is not exceeded by moves at once, except by a person on the record', async () => {
    const project = await board.project({ preset: 'flow' });
    await board.editWorkflow(project, (workflow) => (workflow.wip.stories = 3));
    const cards = await Promise.all(Array.from({ length: 20 }, () => board.add(project)));
    const moves = await Promise.allSettled(
      cards.map((card) => api.moveCard({ card, column: 'in_review' })),
    );
    expect(moves.filter(({ reason }) => reason?.reason === 'WIP_LIMIT')).toHaveLength(17);

    const card = cards[moves.findIndex(({ reason }) => reason)];
    const override = { card, column: 'in_review', overrideWip: true };
    await expect(board.as(key()).moveCard(override)).rejects.toThrow('WIP limit of 3');
    await api.moveCard(override);
    expect((await board.history(card)).map(({ text }) => text)).toContain(
      'Overrode the WIP limit.',
    );
    expect(await api.getBoard({ project })).toMatchObject({ wipStories: 4 });
  });

  it('is not exceeded by changing the type of a card that is in a WIP column', async () => {
    const project = await board.project({ preset: 'flow' });
    await board.editWorkflow(project, (workflow) => (workflow.wip.stories = 1));
    const story = await board.add(project, { column: 'in_review' });
    const chore = await board.add(project, { column: 'in_review', type: 'chore' });
    await expect(update(chore, { type: 'story' })).rejects.toThrow('WIP limit of 1');
    await update(story, { type: 'bug' });
  });

  it('lets waiting cards in, in order, as places free', async () => {
    const project = await board.project({ preset: 'flow' });
    await board.editWorkflow(project, (workflow) => (workflow.wip.stories = 1));
    const holder = await board.add(project, { column: 'in_review' });
    const waiters = [
      await board.add(project, { column: 'to_do' }),
      await board.add(project, { column: 'to_do' }),
    ];
    for (const card of waiters.toReversed()) await (await board.nextRound(card)).end();
    await api.acceptCard({ card: holder });
    await board.shows(waiters[0], { column: 'in_progress' });
    await board.shows(waiters[1], { column: 'to_do', waiting: { reason: 'wip_stories' } });
  });
});

describe('who may do what', () => {
  it('keeps a key to what it was given', async () => {
    const project = await board.project();
    const [plain, starter] = [board.as(key()), board.as(key({ startsWork: true }))];
    expect(await plain.createCard({ project, title: 'Filed' })).toMatchObject({ column: 'inbox' });
    const { key: card } = await starter.createCard({ project, title: 'Started', column: 'to_do' });

    const refused = [
      plain.createCard({ project, title: 'x', column: 'to_do' }),
      plain.runCard({ card }),
      plain.moveCard({ card, column: 'in_progress' }),
      starter.moveCard({ card: `${project}-1`, column: 'to_do' }),
      starter.moveCard({ card, column: 'completed' }),
      starter.createCard({ project, title: 'x', column: 'completed' }),
      starter.createCard({ project, title: 'x', express: true }),
      starter.acceptCard({ card }),
      update(card, { preApproved: true }, person('member')),
      board.as(person('viewer')).createComment({ card, text: 'x' }),
    ];
    const codes = (await Promise.allSettled(refused)).map(({ reason }) => reason?.code);
    expect(codes).toEqual(refused.map(() => 'PERMISSION_DENIED'));
    expect(await starter.runCard({ card })).toMatchObject({ round: { phase: 'queued' } });
  });

  it('keeps a round to its own part of the board', async () => {
    const project = await board.project();
    const other = await board.add(project);
    const card = await board.add(project, { column: 'in_progress' });
    const { tools } = await board.nextRound(card);
    const edit = (card, fields) =>
      tools.updateCard({ card, fields, updateMask: Object.keys(fields) });

    const refused = [
      tools.createCard({ project, title: 'x', column: 'to_do' }),
      tools.createCard({ project, title: 'x', parent: other }),
      tools.createComment({ card: other, text: 'x' }),
      tools.moveCard({ card, column: 'finished' }),
      tools.runCard({ card: other }),
      edit(card, { tags: ['production'] }),
      edit(card, { type: 'chore' }),
      edit(card, { express: true }),
      edit(card, { assignee: { agent: 'planner' } }),
    ];
    const codes = (await Promise.allSettled(refused)).map(({ reason }) => reason?.code);
    expect(codes).toEqual(refused.map(() => 'PERMISSION_DENIED'));

    await edit(card, { criteria: ['It works'], assignee: { agent: 'developer' } });
    await board.shows(card, { criteria: ['It works'], rounds: [{ phase: 'running' }] });
    for (let count = 0; count < 50; count++) await tools.createCard({ project, title: 'Filed' });
    await expect(tools.createCard({ project, title: 'One more' })).rejects.toThrow('at most 50');
  });

  it('clears a pre-approval when somebody else changes what the card asks', async () => {
    const card = await board.add(await board.project(), { preApproved: true });
    expect(await update(card, { title: 'Reworded' })).toMatchObject({ preApproved: true });
    expect(await update(card, { priority: 'low' }, key())).toMatchObject({ preApproved: true });
    expect(await update(card, { description: 'More' }, key())).toMatchObject({
      preApproved: false,
    });
  });

  it('shows a person only their projects', async () => {
    const [mine] = [await board.project(), await board.project()];
    const { projects } = await board.as(person('viewer', mine)).listProjects({});
    expect(projects.map(({ key }) => key)).toEqual([mine]);
  });
});

describe('lists', () => {
  it('pages through the board in its order, with true counts', async () => {
    const project = await board.project();
    const cards = [];
    for (const column of ['inbox', 'inbox', 'inbox', 'to_do', 'completed'])
      cards.push(await board.add(project, { column }));
    const listed = [];
    let pageToken = '';
    do {
      const page = await api.listCards({ project, pageSize: 2, pageToken });
      listed.push(...page.cards.map(({ key }) => key));
      pageToken = page.nextPageToken;
    } while (pageToken);
    expect(listed).toEqual(cards);

    const [inbox, toDo] = (await api.getBoard({ project, pageSize: 2 })).columns;
    expect([inbox.cardCount, inbox.cards.length, inbox.agents, toDo.agents]).toEqual([
      3,
      2,
      [],
      ['developer'],
    ]);
    expect(await keysIn({ project, column: 'inbox', pageToken: inbox.nextPageToken })).toEqual([
      cards[2],
    ]);
    await expect(api.listCards({ project, pageSize: 501 })).rejects.toThrow('at most 500');
  });

  it('archives a done card after seven days, and finds it by key, title and description', async () => {
    const project = await board.project();
    await board.add(project, { title: 'Café' });
    const card = await board.add(project, {
      title: 'Café 修复登录',
      description: "O'Reilly's login",
      column: 'completed',
    });
    await board.testbed.query(
      `UPDATE board.cards SET entered_at = entered_at - interval '7 days',
              look_again_at = look_again_at - interval '7 days' WHERE key = $1`,
      [card],
    );
    await board.shows(card, { archived: true });
    for (const query of [card.toLowerCase(), 'cafe', '登录', "o'reilly LOG"]) {
      expect(await keysIn({ project, archived: true, query })).toEqual([card]);
    }
    for (const query of ['logout', "') & !:*"])
      expect(await keysIn({ project, archived: true, query })).toEqual([]);
  });

  it('names each card that changes to those who watch', async () => {
    const project = await board.project();
    const changes = api.watchProject({ project });
    await changes.next();
    const card = await board.add(project);
    const { column, rank } = await board.get(card);
    expect((await changes.next()).value).toMatchObject({
      cards: [card],
      places: [{ card, column, rank }],
    });
    await changes.return();
  });
});

it('pages through the history from its end, by kind', async () => {
  const card = await board.add(await board.project());
  const request = { card, kinds: ['comment'], newestFirst: true, pageSize: 2 };
  expect((await api.listHistory(request)).entries).toEqual([]);
  for (const text of ['a', 'b', 'c']) await api.createComment({ card, text });
  const { entries, nextPageToken: pageToken } = await api.listHistory(request);
  const rest = await api.listHistory({ ...request, pageToken });
  expect([...entries, ...rest.entries].map(({ text }) => text)).toEqual(['c', 'b', 'a']);
  await expect(api.listHistory({ card: `${card}0` })).rejects.toThrow('no card');
});

it('foretells what a move to each column would be told, and changes nothing', async () => {
  const project = await board.project({ preset: 'team' });
  const card = await board.add(project);
  const before = await board.get(card);
  const { destinations } = await api.getDestinations({ card });
  expect(await board.get(card)).toEqual(before);

  const open = destinations.filter(({ refusal }) => !refusal).map(({ column }) => column);
  expect(open).toEqual(['backlog', 'todo', 'blocked']);
  for (const { column, refusal } of destinations.filter((each) => each.refusal)) {
    await expect(api.moveCard({ card, column })).rejects.toMatchObject(refusal);
  }
  const asKey = await board.as(key()).getDestinations({ card });
  expect(asKey.destinations.filter(({ refusal }) => !refusal)).toEqual([{ column: 'backlog' }]);
});
