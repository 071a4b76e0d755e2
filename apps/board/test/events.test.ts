import pg from 'pg';
import { topics } from '#bus';
import { ConversationServiceDefinition } from '#contracts/board/v1/card_service';
import { EventServiceDefinition } from '#contracts/board/v1/event';
import { allPages } from '#paging';
import { resumable } from '#rpc';
import { admin, freeAddress, person, until } from '#testing';
import { start } from '../src/main.js';
import { openBoard } from './board.js';

let board, api, events, replica, replicaAddress;
const startReplica = async () => {
  replica = await board.testbed.start(start, {
    YARDMASTER_BOARD_LISTEN: replicaAddress,
    YARDMASTER_REQUEST_HOLD_MS: '100',
    // So that only an announcement can wake a stream.
    YARDMASTER_EVENT_SWEEP_MS: '600000',
  });
};
beforeAll(async () => {
  ({ api } = board = await openBoard());
  events = board.testbed.client(EventServiceDefinition, admin);
  replicaAddress = await freeAddress();
  await startReplica();
});
afterAll(() => board.testbed.close());

const all = (project, more = {}) =>
  allPages('events', (page) => events.listEvents({ project, ...page, pageSize: 4, ...more }));

describe('events', () => {
  it("tells a card's way, with each event's facts", async () => {
    const project = await board.project();
    const card = await board.add(project, { column: 'in_progress' });
    const round = await board.nextRound(card);
    const question = await round.tools.askQuestion({ card, text: 'Which?' });
    await api.answerQuestion({ card, answer: 'This.' });
    await api.updateCard({ card, fields: { title: 'Renamed' }, updateMask: ['title'] });
    await round.end({ commit: 'a1', heard: 9 });
    await board.pullRequest(card, 'a1');
    const { branch } = await until(async () => {
      const now = await board.get(card);
      return now.column === 'finished' && now;
    });
    await board.pullRequest(card, 'a1', { state: 'merged', mergedCommit: 'm1' });
    await until(async () => (await board.get(card)).receipts.length);
    const shipment = { project, card, branch, version: 'v1', state: 'released' };
    await board.testbed.publish(topics.shipment, shipment);
    await until(async () => (await all(project, { types: ['card.released'] })).length);

    const told = await all(project);
    expect(told.filter(({ type }) => type !== 'card.moved')).toMatchObject([
      { type: 'card.created', project, card, title: 'Renamed', author: { name: 'admin' } },
      { type: 'round.started', round: { id: round.job.id, number: 1, kind: 'work', outcome: '' } },
      { type: 'question.asked', question: question.id, text: 'Which?' },
      { type: 'question.answered', question: question.id },
      { type: 'card.changed', fields: ['title'] },
      { type: 'round.ended', round: { outcome: 'finished' } },
      { type: 'pull_request.opened', pullRequest: { number: 1, branch } },
      { type: 'pull_request.checked', pullRequest: { checksState: 'passed' } },
      { type: 'pull_request.merged', pullRequest: { mergedCommit: 'm1' } },
      { type: 'card.released', release: 'v1' },
    ]);
    const [moved] = await all(project, { types: ['card.moved'] });
    expect(moved.move).toMatchObject({ from: 'in_progress', to: 'finished' });
  });

  it('misses and repeats nothing while many write and its replica restarts', async () => {
    const [project, other] = [await board.project(), await board.project()];
    const cards = [await board.add(project), await board.add(project), await board.add(other)];
    const watcher = board.testbed.client(EventServiceDefinition, admin, replicaAddress);
    const stop = new AbortController();
    const { signal } = stop;
    const open = (after = 'now') => watcher.watchEvents({ project, after }, { signal });
    const stream = resumable(open, ({ cursor }) => cursor, signal);
    const { cursor: after } = (await stream.next()).value;
    const seen = [];
    const reading = (async () => {
      for await (const { event } of stream) if (event) seen.push(event);
    })();
    const write = () =>
      Promise.all(
        Array.from({ length: 15 }, (_, n) =>
          api.createComment({ card: cards[n % 3], text: `${n}` }),
        ),
      );

    await write();
    await until(() => seen.length >= 10);
    await Promise.all([write(), replica.stop()]);
    await Promise.all([write(), startReplica()]);
    await until(() => seen.length >= 30);
    stop.abort();
    await reading;
    expect(seen).toHaveLength(30);
    expect(seen).toEqual(await all(project, { after }));
  });

  it('streams a backlog of many batches, written before events had types', async () => {
    const project = await board.project();
    const card = await board.add(project);
    await board.testbed.query(
      `INSERT INTO board.history (card, author, kind, text, time)
       SELECT $1, '{}', 'round', n, now() FROM generate_series(1, 250) n`,
      [card],
    );
    const watcher = board.testbed.client(EventServiceDefinition, admin, replicaAddress);
    let count = 0;
    for await (const { event } of watcher.watchEvents({ project, types: ['card.activity'] })) {
      if (event) expect(event.text).toBe(`${++count}`);
      if (count === 250) break;
    }
  });

  it('refuses a bad cursor or type, and tells an outsider nothing', async () => {
    const [project, other] = [await board.project(), await board.project()];
    await Promise.all([board.add(project), board.add(other)]);
    const [[own], [foreign]] = [await all(project), await all(other)];
    const watch = (client, request) => client.watchEvents(request).next();
    const beforeRestore = own.cursor.replace(/-.*/, '-1');
    for (const after of ['nonsense', '9'.repeat(30), foreign.cursor, beforeRestore]) {
      await expect(watch(events, { project, after })).rejects.toMatchObject({ reason: 'CURSOR' });
    }
    await expect(all(project, { types: ['card.eaten'] })).rejects.toThrow('card.created, ');
    const outsider = board.testbed.client(EventServiceDefinition, person('owner', other));
    for (const request of [{ project }, { project, after: 'nonsense' }, { project: 'NONE' }]) {
      await expect(watch(outsider, request)).rejects.toMatchObject({ reason: 'NO_PROJECT' });
    }
  });
});

describe('request ids', () => {
  const onReplica = () =>
    board.testbed.client(ConversationServiceDefinition, admin, replicaAddress);
  const questionsOf = async (card) => (await board.get(card)).questions;

  it('carries out twins once, on any replica, and keeps callers and contents apart', async () => {
    const card = await board.add(await board.project());
    const request = { card, text: 'Which?', requestId: 'twins' };
    const answers = await Promise.all([api, api, onReplica()].map((to) => to.askQuestion(request)));
    expect(await questionsOf(card)).toHaveLength(1);
    expect(answers).toEqual(Array(3).fill((await questionsOf(card))[0]));

    await expect(api.askQuestion({ ...request, text: 'Why?' })).rejects.toThrow('other fields');
    await board.as(person('member')).askQuestion(request);
    expect(await questionsOf(card)).toHaveLength(2);
  });

  it('does not undo what came after a move, and forgets a refusal', async () => {
    const card = await board.add(await board.project());
    const { column } = await board.get(card);
    const request = { card, column: 'finished', requestId: 'move' };
    await expect(api.moveCard({ ...request, version: 99 })).rejects.toThrow();
    await api.moveCard(request);
    await api.moveCard({ card, column });
    expect(await api.moveCard(request)).toMatchObject({ column: 'finished' });
    expect(await board.get(card)).toMatchObject({ column });
  });

  it('lets a repeat overtake an attempt that hangs, which then cannot commit', async () => {
    const project = await board.project();
    const card = await board.add(project);
    const request = { card, text: 'Which?', requestId: 'slow' };
    const waiting = async () =>
      (
        await board.testbed.query(
          `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
        )
      ).length;
    const blocker = new pg.Client(board.testbed.env.YARDMASTER_DATABASE_URL);
    await blocker.connect();
    await blocker.query(`BEGIN; SELECT FROM board.projects WHERE key = '${project}' FOR UPDATE`);
    const both = Promise.allSettled([1, 2].map(() => onReplica().askQuestion(request)));
    await until(async () => (await waiting()) >= 2).finally(() => blocker.end());

    const outcomes = (await both).map((each) => each.reason?.reason ?? 'answered');
    expect(outcomes.sort()).toEqual(['OVERTAKEN', 'answered']);
    expect(await questionsOf(card)).toHaveLength(1);
  });

  it('says so when the change was made and its answer is lost', async () => {
    const card = await board.add(await board.project());
    const request = { card, text: 'Which?', requestId: 'lost' };
    await api.askQuestion(request);
    // As a replica leaves it that is killed right after the commit.
    await board.testbed.query('UPDATE board.request SET answer = NULL, held_until = now()');
    await expect(api.askQuestion(request)).rejects.toMatchObject({ reason: 'ANSWER_LOST' });
    expect(await questionsOf(card)).toHaveLength(1);
  });
});

it('remembers nothing of a project whose making was rolled back', async () => {
  const { query } = board.testbed;
  const create = (name) => api.createProject({ key: 'AGAIN', name, repository: '/repo' });
  await query(`ALTER TABLE board.outbox ADD CONSTRAINT fault CHECK (key <> 'AGAIN')`);
  await expect(create('First')).rejects.toThrow();
  await query('ALTER TABLE board.outbox DROP CONSTRAINT fault');
  expect(await create('Second')).toMatchObject({ name: 'Second' });
});
