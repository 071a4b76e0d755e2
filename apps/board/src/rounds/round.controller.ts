import { MoreThan } from 'typeorm';
import {
  type Brief,
  type Charge,
  type GetBriefRequest,
  type GetChargeRequest,
  type ListMessagesRequest,
  type ListMessagesResponse,
  RoundServiceDefinition,
} from '#contracts/board/v1/round';
import { Database, selectRows } from '#database';
import type { CallerOf } from '#identity';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { commitSubject, commitTrailers, isLive } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { liveRound } from '../reconcile/principal.js';
import { SurveyService } from '../repositories/survey.service.js';
import { readCardRows } from '../storage/card-rows.js';
import { CardEntity } from '../storage/card.entity.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { QuestionEntity } from '../storage/question.entity.js';
import { allowedActions } from './allowed-actions.js';
import { commentsForBrief } from './brief-comments.js';
import { authorOf, quoted, writeBrief } from './brief.js';
import { needsReport } from './prompts.js';

@Serves(RoundServiceDefinition)
export class RoundController implements Handlers<typeof RoundServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly surveys: SurveyService,
  ) {}

  @Allow({ round: true })
  async getBrief(_: GetBriefRequest, caller: CallerOf<'round'>): Promise<Brief> {
    const key = caller.card;
    await this.surveys.awaitSurvey(projectOfCard(key));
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
      commentsForBrief(this.database.manager, key),
    ]);
    const { card } = situation;
    const round = card.rounds.find(({ id }) => id === caller.id);
    if (!round)
      throw new Refusal('NOT_FOUND', 'NO_ROUND', 'This job is not a round, so it has no brief.');
    // It has been stopped on its way to the runner, perhaps because its card has merged already.
    if (!isLive(round))
      throw new Refusal(
        'FAILED_PRECONDITION',
        'ROUND_OVER',
        'This round was stopped before it began.',
      );
    return {
      text: writeBrief({ project, situation, round, comments, moreComments, questions }),
      lastMessage: card.state.messages,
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
    const { type, criteria, state, pullRequest } = card as CardEntity;
    const judgedCommit =
      pullRequest?.branch === state.branch ? pullRequest?.judgedCommit : undefined;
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
}
