import { LineCommentServiceDefinition } from '#contracts/review/v1/line_comment';
import { Refusal } from '#refusal';
import { eventually, person } from '#testing';
import { MISSING, NEW, OLD, openReviewTestbed } from './review-testbed.js';

let testbed, mine, theirs, rejections;
beforeAll(async () => {
  testbed = await openReviewTestbed();
  mine = testbed.client(LineCommentServiceDefinition, person('member'));
  theirs = testbed.client(LineCommentServiceDefinition, person('owner'));
});
afterAll(() => testbed.close());
beforeEach(() => {
  rejections = [];
  testbed.board.requestChanges = (request) => (rejections.push(request), {});
});

const place = { file: 'sum.js', line: 3, commit: OLD };
const draft = (card, more = {}) =>
  mine.createLineComment({ card, ...place, text: 'Why?', ...more });
const seenBy = async (who, card) => (await who.listLineComments({ card })).comments;

it('lets only its author see, edit and delete a draft', async () => {
  const card = 'C-1';
  const { id } = await draft(card, { requestId: 'one' });
  await draft(card, { requestId: 'one' });
  expect(await seenBy(theirs, card)).toEqual([]);
  await expect(theirs.updateLineComment({ card, id, text: 'No' })).rejects.toThrow('no such draft');
  await expect(theirs.deleteLineComment({ card, id })).rejects.toThrow('no such draft');
  await expect(theirs.sendLineComments({ card, text: 'No' })).rejects.toThrow('no draft on C-1');

  await mine.updateLineComment({ card, id, text: 'Why not?' });
  expect(await seenBy(mine, card)).toMatchObject([{ ...place, side: 'new', text: 'Why not?' }]);
  await mine.deleteLineComment({ card, id });
  expect(await seenBy(mine, card)).toEqual([]);
  expect(rejections).toEqual([]);
});

it("pages a card's comments, also past one that is deleted meanwhile", async () => {
  const card = 'C-20';
  for (const line of [1, 2, 3]) await draft(card, { line });
  const whole = await seenBy(mine, card);
  const { comments, nextPageToken: pageToken } = await mine.listLineComments({ card, pageSize: 2 });
  await mine.deleteLineComment({ card, id: comments[1].id });
  const rest = await mine.listLineComments({ card, pageToken });
  expect([...comments, ...rest.comments]).toEqual(whole);
  expect(rest).toMatchObject({ comments: [{}], nextPageToken: '' });
});

it.each([
  [{ text: ' ' }, 'needs some text'],
  [{ card: MISSING }, 'no card'],
  [{ line: 0 }, 'needs a place'],
  [{ side: 'left' }, '"new" or "old"'],
  [{ commit: 'HEAD' }, 'whole commit id'],
])('refuses a draft with %j', async (fault, sentence) => {
  await expect(draft('C-2', fault)).rejects.toThrow(sentence);
});

it('sends the drafts as one comment, once for a double click, and shows them to all', async () => {
  const card = 'C-3';
  const { id } = await draft(card, { line: 10, text: 'Two\nlines' });
  await draft(card, { file: '`a`.js', side: 'old' });
  const click = () => mine.sendLineComments({ card, text: 'Nearly.', requestId: 'click' });
  const [first, second] = await Promise.all([click(), click()]);

  expect(second).toEqual(first);
  expect(rejections.map(({ text }) => text)).toEqual([
    'Nearly.\n\n- `` `a`.js:3 `` before the change in aaaaaaaa\n\n  Why?\n\n- `sum.js:10` at aaaaaaaa\n\n  Two\n  lines',
  ]);
  const sent = { author: 'member', sendTime: expect.any(Date) };
  expect(await seenBy(theirs, card)).toMatchObject([sent, sent]);
  await expect(mine.deleteLineComment({ card, id })).rejects.toThrow('no such draft');
});

it('keeps the drafts if the board refuses or its answer is lost, and repeats the same request', async () => {
  const card = 'C-4';
  await draft(card);
  for (const code of ['FAILED_PRECONDITION', 'UNAVAILABLE']) {
    testbed.board.requestChanges = (request) => {
      rejections.push(request);
      throw new Refusal(code, 'NO', 'Not now.');
    };
    await expect(mine.sendLineComments({ card, requestId: code })).rejects.toMatchObject({ code });
    expect(await seenBy(mine, card)).toMatchObject([{ sendTime: undefined }]);
  }
  expect(rejections[0].requestId).not.toBe('');
  expect(rejections[1]).toEqual(rejections[0]);
});

it('knows the commit that each person last reviewed', async () => {
  const card = 'C-5';
  const last = async (who) => (await who.listLineComments({ card })).lastReviewedCommit;
  await draft(card);
  expect(await last(mine)).toBeUndefined();
  await mine.sendLineComments({ card });
  expect(await last(mine)).toBe(OLD);
  const time = new Date(Date.now() + 1000);
  await testbed.judgement(card, 'yes', { verdict: 'approve', commit: NEW, time });
  await eventually(async () => expect(await last(mine)).toBe(NEW));
  expect(await last(theirs)).toBeUndefined();
});
