import { Injectable } from '@nestjs/common';
import { LineCommentServiceDefinition } from '#contracts/review/v1/line_comment';
import { Database, queryPrepared } from '#database';
import { Signer } from '#identity';
import { projectOfCard } from '#names';
import { Peers } from '#service';
import { codeColumn, findColumn, has, isPast } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import type { Writer } from '../reconcile/principal.js';
import { readColumn } from '../requests/input.js';
import { CardEntity } from '../storage/card.entity.js';

/** A request, with the warnings about unsent comments that its caller must confirm. */
export type WithDrafts<Request> = Request & { drafts: string[] };

interface Approval {
  card: string;
  confirmed: boolean;
}

/** Asks the review service about a person's unsent comments, so it is called before a board is locked. */
@Injectable()
export class DraftsService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly signer: Signer,
    private readonly peers: Peers,
  ) {}

  async warningsFor(approval: Approval, caller: Writer): Promise<string[]> {
    return (await this.mayHaveDrafts(approval, caller))
      ? this.askReview(approval.card, caller)
      : [];
  }

  /** A move approves the work if it goes forward, beyond the column in which the work is done. */
  async warningsForMove(move: Approval & { column: string }, caller: Writer): Promise<string[]> {
    if (!(await this.mayHaveDrafts(move, caller))) return [];
    const { workflow } = await this.board.project(projectOfCard(move.card));
    const to = readColumn(workflow, move.column);
    const concludes = has(to, 'done') || has(to, 'merges_pr');
    if (!concludes && !isPast(workflow, to, codeColumn(workflow))) return [];
    const card = await this.database.manager.findOne(CardEntity, {
      select: { column: true },
      where: { key: move.card },
    });
    const forward = isPast(workflow, to, findColumn(workflow, card?.column));
    return concludes || forward ? this.askReview(move.card, caller) : [];
  }

  /** Only a round leaves a diff or a report to comment on. */
  private async mayHaveDrafts({ card, confirmed }: Approval, caller: Writer): Promise<boolean> {
    if (confirmed || caller.kind !== 'person') return false;
    const sql = 'SELECT FROM rounds WHERE card = $1 LIMIT 1';
    return (await queryPrepared(this.database.manager, sql, [card])).length > 0;
  }

  private async askReview(card: string, caller: Writer): Promise<string[]> {
    const token = await this.signer.sign(caller);
    const comments = this.peers.client(LineCommentServiceDefinition);
    const { count } = await comments.countDrafts({ card }, { token });
    if (count === 0) return [];
    const drafts = count > 1 ? `${count} draft comments` : 'a draft comment';
    return [`You have ${drafts} that the agent has not seen.`];
  }
}
