import { randomUUID } from 'node:crypto';
import { type EntityManager, In, IsNull, Not } from 'typeorm';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import * as api from '#contracts/review/v1/line_comment';
import { Database } from '#database';
import { type Caller, type CallerOf, Signer } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Peers, readers, Serves, StoresRequestId } from '#service';
import { ChangeRequestsService } from '../change-requests/change-requests.service.js';
import { ReportCommentEntity } from '../reports/report-comment.entity.js';
import { batchText, readPlace, readRequestId, readText } from './drafts.js';
import { LineCommentEntity, messageOf } from './line-comment.entity.js';

type Person = CallerOf<'person'>;

const MOST_DRAFTS = 500;
const OLDEST_FIRST = { createTime: 'ASC', id: 'ASC' } as const;

const draftsOf = ({ id }: Person, card: string) => ({ card, authorId: id, sendTime: IsNull() });

@Serves(api.LineCommentServiceDefinition)
export class LineCommentController implements Handlers<typeof api.LineCommentServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly changeRequests: ChangeRequestsService,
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
      .createQueryBuilder(LineCommentEntity, 'comment')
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
    const onLines = await db.countBy(LineCommentEntity, draftsOf(person, card));
    const onReport = await db.countBy(ReportCommentEntity, {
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
    if ((await db.countBy(LineCommentEntity, draftsOf(person, card))) >= MOST_DRAFTS) {
      const sentence = `You have ${MOST_DRAFTS} drafts on ${card}, which is the most; send them or delete some.`;
      throw new Refusal('RESOURCE_EXHAUSTED', 'LIMIT', sentence);
    }
    const draft = { ...origin, ...content, id: randomUUID(), createTime: new Date() };
    await db
      .createQueryBuilder()
      .insert()
      .into(LineCommentEntity)
      .values(draft)
      .orIgnore()
      .execute();
    return messageOf(await db.findOneByOrFail(LineCommentEntity, origin));
  }

  @Allow({ person: 'member' })
  updateLineComment({ card, id, text }: api.UpdateLineCommentRequest, person: Person) {
    return this.database.transaction(async (tx) => {
      const where = { ...draftsOf(person, card), id };
      const { affected } = await tx.update(LineCommentEntity, where, { text: readText(text) });
      if (!affected) throw noSuchDraft(card);
      return messageOf(await tx.findOneByOrFail(LineCommentEntity, { id }));
    });
  }

  @Allow({ person: 'member' })
  async deleteLineComment({ card, id }: api.DeleteLineCommentRequest, person: Person) {
    const where = { ...draftsOf(person, card), id };
    const { affected } = await this.database.manager.delete(LineCommentEntity, where);
    if (!affected) throw noSuchDraft(card);
  }

  @Allow({ person: 'member' })
  @StoresRequestId()
  sendLineComments({ card, text, requestId }: api.SendLineCommentsRequest, person: Person) {
    const sendRequest = readRequestId(requestId);
    return this.database.transaction(async (tx) => {
      const drafts = await tx.find(LineCommentEntity, {
        where: draftsOf(person, card),
        order: OLDEST_FIRST,
        lock: { mode: 'pessimistic_write' },
      });
      const batch = { where: { card, authorId: person.id, sendRequest }, order: OLDEST_FIRST };
      if (!(await tx.exists(LineCommentEntity, { where: batch.where }))) {
        const ids = drafts.map(({ id }) => id);
        await this.changeRequests.send(person, {
          card,
          drafts: ids,
          text: batchText(text, drafts),
        });
        await tx.update(LineCommentEntity, { id: In(ids) }, { sendRequest, sendTime: new Date() });
      }
      return { comments: (await tx.find(LineCommentEntity, batch)).map(messageOf) };
    });
  }
}

function noSuchDraft(card: string): Refusal {
  const sentence = `You have no such draft on ${card}; it has been sent or deleted, so write a new comment.`;
  return new Refusal('NOT_FOUND', 'NO_DRAFT', sentence);
}

/** Sent comments are stamped after the judgement they cause, so the commit that was read wins. */
async function lastReviewedCommit(
  db: EntityManager,
  card: string,
  { id, name }: Person,
): Promise<string | undefined> {
  const [latest] = await db.query<{ commit: string }[]>(
    `SELECT commit, send_time AS time, create_time FROM line_comments
      WHERE card = $1 AND author_id = $2 AND send_time IS NOT NULL
     UNION ALL
     SELECT commit, time, time FROM judgements WHERE card = $1 AND person = $3 AND commit IS NOT NULL
     ORDER BY time DESC, create_time DESC LIMIT 1`,
    [card, id, name],
  );
  return latest?.commit;
}
