import { randomUUID } from 'node:crypto';
import { In, IsNull, Not } from 'typeorm';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import * as api from '#contracts/review/v1/line_comment';
import { Database } from '#database';
import { type Caller, type CallerOf, Signer } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Peers, readers, Serves, StoresRequestId } from '#service';
import { ReportCommentRow } from '../reports/comment.entity.js';
import { ReviewSender } from '../sending/review.sender.js';
import { batchText } from './batch.text.js';
import { lastReviewedCommit } from './last-reviewed.js';
import { LineCommentRow, messageOf } from './line-comment.entity.js';
import { readPlace, readRequestId, readText } from './line-comment.rules.js';

type Person = CallerOf<'person'>;

const MOST_DRAFTS = 500;
const OLDEST_FIRST = { createTime: 'ASC', id: 'ASC' } as const;

const draftsOf = ({ id }: Person, card: string) => ({ card, authorId: id, sendTime: IsNull() });

@Serves(api.LineCommentServiceDefinition)
export class LineCommentController implements Handlers<typeof api.LineCommentServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly sender: ReviewSender,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  @Allow(readers)
  async listLineComments(request: api.ListLineCommentsRequest, caller: Caller) {
    const { card } = request;
    const page = readPage(request);
    const db = this.database.manager;
    const person = caller.kind === 'person' ? caller : undefined;
    const sent = { card, sendTime: Not(IsNull()) };
    const [, ms = 0, id = ''] = /^(\d{1,13}) (.*)$/.exec(page.after ?? '') ?? [];
    const rows = await db
      .createQueryBuilder(LineCommentRow, 'comment')
      .where(person ? [sent, draftsOf(person, card)] : sent)
      .andWhere('(create_time, id) > (:time, :id)', { time: new Date(Number(ms)), id })
      .orderBy('create_time, id')
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, (row) => `${+row.createTime} ${row.id}`);
    return {
      comments: items.map(messageOf),
      nextPageToken,
      lastReviewedCommit: person && (await lastReviewedCommit(db, card, person)),
    };
  }

  @Allow({ person: 'member' })
  async countDrafts({ card }: api.CountDraftsRequest, person: Person) {
    const db = this.database.manager;
    const onLines = await db.countBy(LineCommentRow, draftsOf(person, card));
    const onReport = await db.countBy(ReportCommentRow, {
      card,
      authorId: person.id,
      state: 'draft',
    });
    return { count: onLines + onReport };
  }

  @Allow({ person: 'member' })
  @StoresRequestId()
  async createLineComment(request: api.CreateLineCommentRequest, person: Person) {
    const db = this.database.manager;
    const { card, text, requestId } = request;
    const origin = { card, authorId: person.id, createRequest: readRequestId(requestId) };
    const content = { ...readPlace(request), text: readText(text), author: person.name };
    // The board refuses a card that does not exist.
    const token = await this.signer.sign(person);
    await this.peers.client(CardServiceDefinition).getCard({ card }, { token });
    if ((await db.countBy(LineCommentRow, draftsOf(person, card))) >= MOST_DRAFTS) {
      const sentence = `You have ${MOST_DRAFTS} drafts on ${card}, which is the most; send them or delete some.`;
      throw new Refusal('RESOURCE_EXHAUSTED', 'LIMIT', sentence);
    }
    const draft = { ...origin, ...content, id: randomUUID(), createTime: new Date() };
    await db.createQueryBuilder().insert().into(LineCommentRow).values(draft).orIgnore().execute();
    return messageOf(await db.findOneByOrFail(LineCommentRow, origin));
  }

  @Allow({ person: 'member' })
  updateLineComment({ card, id, text }: api.UpdateLineCommentRequest, person: Person) {
    return this.database.transaction(async (tx) => {
      const where = { ...draftsOf(person, card), id };
      const { affected } = await tx.update(LineCommentRow, where, { text: readText(text) });
      if (!affected) throw noSuchDraft(card);
      return messageOf(await tx.findOneByOrFail(LineCommentRow, { id }));
    });
  }

  @Allow({ person: 'member' })
  async deleteLineComment({ card, id }: api.DeleteLineCommentRequest, person: Person) {
    const where = { ...draftsOf(person, card), id };
    const { affected } = await this.database.manager.delete(LineCommentRow, where);
    if (!affected) throw noSuchDraft(card);
  }

  @Allow({ person: 'member' })
  @StoresRequestId()
  sendLineComments({ card, text, requestId }: api.SendLineCommentsRequest, person: Person) {
    const sendRequest = readRequestId(requestId);
    return this.database.transaction(async (tx) => {
      const drafts = await tx.find(LineCommentRow, {
        where: draftsOf(person, card),
        order: OLDEST_FIRST,
        lock: { mode: 'pessimistic_write' },
      });
      const batch = { where: { card, authorId: person.id, sendRequest }, order: OLDEST_FIRST };
      if (!(await tx.exists(LineCommentRow, { where: batch.where }))) {
        const ids = drafts.map(({ id }) => id);
        await this.sender.send(person, { card, drafts: ids, text: batchText(text, drafts) });
        await tx.update(LineCommentRow, { id: In(ids) }, { sendRequest, sendTime: new Date() });
      }
      return { comments: (await tx.find(LineCommentRow, batch)).map(messageOf) };
    });
  }
}

function noSuchDraft(card: string): Refusal {
  const sentence = `You have no such draft on ${card}; it has been sent or deleted, so write a new comment.`;
  return new Refusal('NOT_FOUND', 'NO_DRAFT', sentence);
}
