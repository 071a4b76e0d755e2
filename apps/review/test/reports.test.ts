import pg from 'pg';
import { WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import {
  ReportCommentServiceDefinition,
  ReportServiceDefinition,
} from '#contracts/review/v1/report';
import { Refusal } from '#refusal';
import { openTestbed, person, until } from '#testing';
import { start } from '../src/main.js';

let testbed, card, context, rejections, inReview, reports, replies, mine, theirs;
let cards = 0;

beforeAll(async () => {
  testbed = await openTestbed();
  const requestChanges = ({ text }) => {
    if (!inReview) throw new Refusal('FAILED_PRECONDITION', 'COLUMN', 'Not in review.');
    rejections.push(text);
    return {};
  };
  await testbed.fake(
    [RoundServiceDefinition, { getCharge: () => context() }],
    [WorkServiceDefinition, { requestChanges }],
  );
  await testbed.start(start);
  mine = testbed.client(ReportCommentServiceDefinition, person('member'));
  theirs = testbed.client(ReportCommentServiceDefinition, person('owner'));
}, 60_000);
afterAll(() => testbed.close());

function beRound(number, fields = {}, cardType = 'analysis') {
  context = () => ({ cardType, round: { number, agent: 'architect', kind: 'read', ...fields } });
}

beforeEach(async () => {
  [card, rejections, inReview] = [`A-${++cards}`, [], true];
  const round = { kind: 'round', id: 'round', attempt: 'attempt', project: 'A', card };
  reports = testbed.client(ReportServiceDefinition, round);
  replies = testbed.client(ReportCommentServiceDefinition, round);
  beRound(1);
  await reports.attachReport({ html: '<p>Use *one* queue.</p><p>Retry twice.</p>' });
});

const edit = (find, replace) => reports.editReport({ edits: [{ find, replace }] });
const draft = (quote, text, requestId = '') =>
  mine.createReportComment({ card, anchor: { quote }, text, requestId });
const seenBy = async (client) => (await client.listReportComments({ card })).comments;

it('keeps one version a round, and cleans an edit like any save', async () => {
  expect((await edit('twice', 'once')).number).toBe(1);
  beRound(3);
  expect((await edit('once', 'never<script>a()</script>')).number).toBe(2);
  expect((await reports.getReport({ card })).html).toContain('<p>Retry never.</p>');
  expect((await reports.getReport({ card, version: 1 })).html).toContain('Retry once.');
  await expect(reports.getReport({ card, version: 3 })).rejects.toThrow('its latest is 2');
  const first = await reports.listReportVersions({ card, pageSize: 1 });
  const second = await reports.listReportVersions({ card, pageToken: first.nextPageToken });
  expect([first.versions, second.versions]).toMatchObject([[{ number: 1 }], [{ number: 2 }]]);
});

it('changes nothing for an edit that is ambiguous, missing or too large', async () => {
  await expect(edit('<p>', '')).rejects.toThrow('more than once');
  await expect(edit('twice', 'x'.repeat(1_000_000))).rejects.toThrow('1,000,037 bytes');
  const edits = [{ find: 'twice', replace: 'once' }, { find: 'absent' }];
  await expect(reports.editReport({ edits })).rejects.toThrow('edit 2 is not in the report');
  expect((await reports.getReport({ card })).html).toContain('twice');
});

it('takes a report only from the live round that writes an analysis', async () => {
  beRound(2, {}, 'story');
  await expect(edit('twice', '')).rejects.toMatchObject({ reason: 'NOT_AN_ANALYSIS' });
  for (const fields of [{ kind: 'review' }, { cause: 'filing' }]) {
    beRound(2, fields);
    await expect(edit('twice', '')).rejects.toMatchObject({ reason: 'NOT_THE_AUTHOR' });
  }
  context = () => Promise.reject(new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', 'Ended.'));
  await expect(edit('twice', '')).rejects.toMatchObject({ reason: 'STALE_ATTEMPT' });
});

it('keeps a draft to its author, who can change and delete it', async () => {
  const { id } = await draft('Retry', 'Why?', 'request');
  expect((await draft('Retry', 'Why?', 'request')).id).toBe(id);
  expect([await seenBy(theirs), await seenBy(replies)]).toEqual([[], []]);
  await expect(theirs.deleteReportComment({ card, id })).rejects.toThrow('no draft of yours');
  await expect(replies.replyToReportComment({ id, reply: 'So.' })).rejects.toThrow('awaits no');
  await mine.updateReportComment({ card, id, text: 'How?' });
  expect(await seenBy(mine)).toMatchObject([{ text: 'How?', state: 'draft' }]);
  await mine.deleteReportComment({ card, id });
  await expect(mine.sendReportComments({ card })).rejects.toMatchObject({ reason: 'NO_DRAFT' });
});

it('keeps the drafts when the board refuses, and sends them once on a double click', async () => {
  await draft('*one* queue', 'Why one?');
  inReview = false;
  await expect(mine.sendReportComments({ card })).rejects.toThrow('Not in review.');
  inReview = true;
  await Promise.allSettled([mine.sendReportComments({ card }), mine.sendReportComments({ card })]);
  expect(rejections).toEqual(['Changes requested to the report.\n\n> \\*one\\* queue\n\nWhy one?']);
  expect(await seenBy(theirs)).toMatchObject([{ state: 'sent' }]);
});

it('resolves a comment by its reply, says that its passage is gone, and reopens it', async () => {
  const { id } = await draft('Retry twice', 'Too few.');
  await mine.sendReportComments({ card });
  await expect(mine.reopenReportComment({ card, id })).rejects.toThrow('not resolved');
  await edit('twice', 'often');
  await replies.replyToReportComment({ id, reply: 'Now\noften.' });
  await theirs.reopenReportComment({ card, id });
  await theirs.reopenReportComment({ card, id });
  await theirs.sendReportComments({ card });
  expect(rejections[1]).toContain('Reopened: Too few.');
  expect(await seenBy(replies)).toMatchObject([
    { state: 'resolved', reply: 'Now often.', replier: 'architect', passageGone: true },
    { state: 'sent', thread: id, author: 'owner' },
  ]);
});

it('lists comments beside another reader, and waits for a writer', async () => {
  await draft('Retry', 'Why?');
  const other = new pg.Client(testbed.env.YARDMASTER_DATABASE_URL);
  const take = (lock) => other.query(`SELECT ${lock}(hashtextextended($1, 0))`, [`report ${card}`]);
  await other.connect();
  try {
    await other.query('BEGIN');
    await take('pg_advisory_xact_lock_shared');
    expect(await seenBy(mine)).toHaveLength(1);

    await take('pg_advisory_xact_lock');
    await other.query(`UPDATE review.report_comments SET state = 'sent' WHERE card = $1`, [card]);
    const listing = seenBy(replies);
    const blocked = 'SELECT FROM pg_locks WHERE $1 = ANY(pg_blocking_pids(pid))';
    await until(async () => (await testbed.query(blocked, [other.processID])).length);
    await other.query('COMMIT');
    expect(await listing).toMatchObject([{ state: 'sent' }]);
  } finally {
    await other.end();
  }
});

it('reads an anchor that was stored before one of its fields existed', async () => {
  const { id } = await draft('Retry', 'Why?');
  const sql = `UPDATE review.report_comments SET anchor = '{"quote": "Retry"}' WHERE id = $1`;
  await testbed.query(sql, [id]);
  await mine.sendReportComments({ card });
  await replies.replyToReportComment({ id, reply: 'So.' });
  await mine.reopenReportComment({ card, id });
  const copies = await testbed.query(
    'SELECT anchor FROM review.report_comments WHERE reopens = $1',
    [id],
  );
  expect(copies).toEqual([{ anchor: { quote: 'Retry', prefix: '', suffix: '', repeated: false } }]);
});
