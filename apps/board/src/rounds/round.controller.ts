import { In, MoreThan } from 'typeorm';
import {
  type Brief,
  type Charge,
  type GetBriefRequest,
  type GetChargeRequest,
  type ListMessagesRequest,
  type ListMessagesResponse,
  RoundServiceDefinition,
} from '#contracts/board/v1/round';
import { Database, prepared, selectRows } from '#database';
import type { CallerOf } from '#identity';
import { projectOfCard, Refusal } from '#rpc';
import { Allow, type Handlers, Serves } from '#service';
import { commitSubject, commitTrailers } from '#workflow';
import { CardEntity } from '../cards/card.entity.js';
import { HistoryEntity } from '../conversation/history.entity.js';
import { QuestionEntity } from '../conversation/question.entity.js';
import { BoardService } from '../deciding/board.service.js';
import { readCardRows } from '../deciding/card-rows.js';
import { liveRound } from '../deciding/hand.js';
import { allowedActions } from './allowed-actions.js';
import { authorOf, quoted, writeBrief } from './brief.js';
import { needsReport } from './prompts.js';

/** More would not fit a model's context. An agent can still read older comments with its tools. */
const COMMENT_BYTES = 512 * 1024;

@Serves(RoundServiceDefinition)
export class RoundController implements Handlers<typeof RoundServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
  ) {}

  @Allow({ round: true })
  async getBrief(_: GetBriefRequest, caller: CallerOf<'round'>): Promise<Brief> {
    const key = caller.card;
    // The card is read before its comments, so the brief holds at least the messages that it claims.
    const [project, rows, questions] = await this.database.together((db) =>
      Promise.all([
        this.board.project(projectOfCard(key), db),
        readCardRows(db, key),
        selectRows(db, QuestionEntity, 'WHERE card = $1 AND NOT withdrawn ORDER BY created_at', [
          key,
        ]),
      ]),
    );
    const [situation, { comments, moreComments }] = await Promise.all([
      this.board.situations(project).read(key, rows),
      this.latestComments(key),
    ]);
    const { card } = situation;
    const round = card.rounds.find(({ id }) => id === caller.id);
    if (!round)
      throw new Refusal('NOT_FOUND', 'NO_ROUND', 'This job is not a round, so it has no brief.');
    return {
      text: writeBrief({ project, situation, round, comments, moreComments, questions }),
      lastMessage: card.course.messages,
      commitSubject: commitSubject(project.messageTemplate, card),
      commitTrailers: commitTrailers(card.requestedBy),
      allowedActions: await allowedActions(this.database.manager, card, round, questions),
      needsReport: needsReport(situation, round),
    };
  }

  @Allow({ round: true })
  async getCharge(_: GetChargeRequest, caller: CallerOf<'round'>): Promise<Charge> {
    const [round, [card]] = await this.database.together((db) =>
      Promise.all([
        liveRound(db, caller.id),
        selectRows(db, CardEntity, 'WHERE key = $1', [caller.card]),
      ]),
    );
    const { type, criteria, course, pullRequest } = card as CardEntity;
    const judgedCommit =
      pullRequest?.branch === course.branch ? pullRequest?.judgedCommit : undefined;
    // A release is judged on its evidence, and not by the criteria of the card that holds the round.
    const asked = round.cause === 'release' ? [] : criteria;
    return { round: round.toMessage(), cardType: type, criteria: asked, judgedCommit };
  }

  @Allow({ round: true })
  async listMessages(
    { after }: ListMessagesRequest,
    { card }: CallerOf<'round'>,
  ): Promise<ListMessagesResponse> {
    const entries = await this.database.manager.find(HistoryEntity, {
      where: { card, message: MoreThan(after) },
      order: { id: 'ASC' },
    });
    const verb = ({ kind }: HistoryEntity) =>
      kind === 'answer' ? 'answered you' : 'wrote on your card';
    return {
      messages: entries.map((entry) => ({
        number: entry.message ?? 0,
        reply: entry.reply ?? undefined,
        text: quoted(`${authorOf(entry)} ${verb(entry)}`, entry.text),
      })),
    };
  }

  private async latestComments(card: string) {
    const db = this.database.manager;
    const sizes = await db.query<{ id: string; fits: boolean }[]>(
      prepared(`SELECT id, sum(octet_length(text)) OVER (ORDER BY id DESC) <= $2 AS fits
         FROM history WHERE card = $1 AND kind IN ('comment', 'note')`),
      [card, COMMENT_BYTES],
    );
    const ids = sizes.filter(({ fits }) => fits).map(({ id }) => id);
    const comments =
      ids.length > 0
        ? await db.find(HistoryEntity, { where: { id: In(ids) }, order: { id: 'ASC' } })
        : [];
    return { comments, moreComments: ids.length < sizes.length };
  }
}
