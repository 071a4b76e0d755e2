import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { Passages } from '#anchors';
import * as api from '#contracts/review/v1/report';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { type Access, Allow, type Handlers, readers, Serves, StoresRequestId } from '#service';
import { ChangeRequestsService } from '../change-requests/change-requests.service.js';
import { cardCommentOf, MOST_COMMENTS, readAnchor, readText } from './drafts.js';
import { ReportCommentEntity } from './report-comment.entity.js';
import { ReportEntity } from './report.entity.js';
import { noReport, ReportsService } from './reports.service.js';

type Person = CallerOf<'person'>;
type Draft = Pick<ReportCommentEntity, 'card' | 'anchor' | 'text' | 'reopens' | 'requestId'>;

const members: Access = { person: 'member' };

@Serves(api.ReportCommentServiceDefinition)
export class ReportCommentController implements Handlers<api.ReportCommentServiceDefinition> {
  constructor(
    private readonly reports: ReportsService,
    private readonly changeRequests: ChangeRequestsService,
  ) {}

  @Allow(readers)
  listReportComments(
    { card }: api.ListReportCommentsRequest,
    caller: CallerOf<'person' | 'key' | 'round'>,
  ) {
    // Sending comments starts a round, which may ask for them before the sending has committed.
    return this.reports.withReadLock(card, async (tx) => {
      const rows = await visibleTo(tx, card, caller);
      return { comments: rows.length > 0 ? rows.map(await presenter(tx, card)) : [] };
    });
  }

  @Allow(members)
  @StoresRequestId()
  createReportComment(request: api.CreateReportCommentRequest, person: Person) {
    const { card, requestId } = request;
    const anchor = readAnchor(request.anchor);
    const text = readText('The comment', request.text);
    return this.change(card, async (tx) => {
      const repeat = { card, authorId: person.id, requestId };
      const earlier = requestId ? await tx.findOneBy(ReportCommentEntity, repeat) : null;
      return earlier ?? addDraft(tx, person, { card, anchor, text, requestId, reopens: null });
    });
  }

  @Allow(members)
  updateReportComment({ card, id, text }: api.UpdateReportCommentRequest, person: Person) {
    return this.change(card, async (tx) => {
      const draft = pick(await visibleTo(tx, card, person), id, 'draft');
      return tx.save(Object.assign(draft, { text: readText('The comment', text) }));
    });
  }

  @Allow(members)
  deleteReportComment({ card, id }: api.DeleteReportCommentRequest, person: Person) {
    return this.reports.withLock(card, async (tx) => {
      await tx.remove(pick(await visibleTo(tx, card, person), id, 'draft'));
    });
  }

  @Allow(members)
  reopenReportComment({ card, id }: api.ReopenReportCommentRequest, person: Person) {
    return this.change(card, async (tx) => {
      const rows = await visibleTo(tx, card, person);
      const { anchor, text, reopens: first } = pick(rows, id, 'resolved');
      const reopens = first ?? id;
      const earlier = rows.find((row) => row.reopens === reopens && row.state === 'draft');
      return earlier ?? addDraft(tx, person, { card, anchor, text, reopens, requestId: '' });
    });
  }

  @Allow(members)
  sendReportComments({ card, text, requestId }: api.SendReportCommentsRequest, person: Person) {
    const overall = text.trim();
    return this.reports.withLock(card, async (tx) => {
      const rows = (await visibleTo(tx, card, person)).filter(({ state }) => state === 'draft');
      const drafts = rows.map(({ id }) => `report ${id}`);
      // The same remark may be made again in a later review, and must not be taken for a retry.
      if (overall && rows.length === 0) drafts.push(`remark ${requestId || randomUUID()}`);
      await this.changeRequests.send(person, { card, drafts, text: cardCommentOf(overall, rows) });
      const own = { card, authorId: person.id, state: 'draft' as const };
      await tx.update(ReportCommentEntity, own, { state: 'sent' });
    });
  }

  @Allow({ round: true })
  replyToReportComment(request: api.ReplyToReportCommentRequest, caller: CallerOf<'round'>) {
    const reply = readText('The reply', request.reply).replace(/\s+/g, ' ');
    return this.reports.asAuthor(caller, async (tx, { agent }) => {
      const row = pick(await visibleTo(tx, caller.card, caller), request.id, 'sent');
      await tx.save(Object.assign(row, { state: 'resolved', reply, replier: agent }));
      return (await presenter(tx, caller.card))(row);
    });
  }

  private change(card: string, work: (tx: EntityManager) => Promise<ReportCommentEntity>) {
    return this.reports.withLock(card, async (tx) => (await presenter(tx, card))(await work(tx)));
  }
}

async function visibleTo(tx: EntityManager, card: string, caller: { id: string }) {
  const rows = await tx.find(ReportCommentEntity, { where: { card }, order: { id: 'ASC' } });
  return rows.filter(({ state, authorId }) => state !== 'draft' || authorId === caller.id);
}

const WANTED = {
  draft: 'is no draft of yours; only those can be changed',
  sent: 'awaits no reply; read the report to see which do',
  resolved: 'is not resolved; only one that has its reply can be reopened',
};

function pick(rows: ReportCommentEntity[], id: number, state: ReportCommentEntity['state']) {
  const row = rows.find((each) => each.id === id && each.state === state);
  if (!row) throw new Refusal('NOT_FOUND', 'NO_COMMENT', `Comment ${id} ${WANTED[state]}.`);
  return row;
}

async function addDraft(tx: EntityManager, { id, name }: Person, draft: Draft) {
  if ((await tx.countBy(ReportCommentEntity, { card: draft.card })) >= MOST_COMMENTS) {
    const sentence = `This report has reached the limit of ${MOST_COMMENTS} comments; comment on the card instead.`;
    throw new Refusal('FAILED_PRECONDITION', 'LIMIT', sentence);
  }
  return tx.save(
    tx.create(ReportCommentEntity, { ...draft, authorId: id, author: name, state: 'draft' }),
  );
}

/** Returns a function that turns a comment into its message, checked against the latest version. */
async function presenter(tx: EntityManager, card: string) {
  const latest = await tx.findOne(ReportEntity, {
    select: { card: true, number: true, text: true },
    where: { card },
    order: { number: 'DESC' },
  });
  if (!latest) throw noReport(card);
  const passages = new Passages(latest.text);
  return (row: ReportCommentEntity): api.ReportComment => ({
    ...row,
    thread: row.reopens ?? row.id,
    reply: row.reply ?? undefined,
    replier: row.replier ?? undefined,
    passageGone: !passages.find(row.anchor),
  });
}
