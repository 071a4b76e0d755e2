import { MoreThan } from 'typeorm';
import * as api from '#contracts/board/v1/round';
import { Database, selectRows } from '#database';
import type { CallerOf } from '#identity';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { commitSubject, commitTrailers, isLive } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { liveRound } from '../reconcile/principal.js';
import { SurveyService } from '../repositories/survey.service.js';
import { CardEntity } from '../storage/card.entity.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { QuestionEntity } from '../storage/question.entity.js';
import { allowedActions, commentsForBrief } from './brief-queries.js';
import { authorOf, quoted, writeBrief } from './brief.js';
import { needsReport } from './prompts.js';

const ASKED = 'WHERE card = $1 AND NOT withdrawn ORDER BY created_at';

@Serves(api.RoundServiceDefinition)
export class RoundController implements Handlers<typeof api.RoundServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly surveys: SurveyService,
  ) {}

  @Allow({ round: true })
  async getBrief(_: api.GetBriefRequest, caller: CallerOf<'round'>): Promise<api.Brief> {
    const key = caller.card;
    await this.surveys.awaitSurvey(projectOfCard(key));
    // The card is read before its comments, so the brief holds at least the messages that it claims.
    const db = this.database.manager;
    const project = await this.board.project(projectOfCard(key));
    const situation = await this.board.situations(project).read(key);
    const questions = await selectRows(db, QuestionEntity, ASKED, [key]);
    const { comments, moreComments } = await commentsForBrief(db, key);
    const { card } = situation;
    const round = card.rounds.find(({ id }) => id === caller.id);
    if (!round)
      throw new Refusal('NOT_FOUND', 'NO_ROUND', 'This job is not a round, so it has no brief.');
    // The round was stopped on its way to the runner, perhaps because its card has merged.
    if (!isLive(round)) {
      const sentence = 'This round was stopped before it began.';
      throw new Refusal('FAILED_PRECONDITION', 'ROUND_OVER', sentence);
    }
    return {
      text: writeBrief({ project, situation, round, comments, moreComments, questions }),
      lastMessage: card.state.messages,
      commitSubject: commitSubject(project.messageTemplate, card),
      commitTrailers: commitTrailers(card.requestedBy),
      allowedActions: await allowedActions(db, card, round, questions),
      needsReport: needsReport(situation, round),
    };
  }

  @Allow({ round: true })
  async getCharge(_: api.GetChargeRequest, caller: CallerOf<'round'>): Promise<api.Charge> {
    const db = this.database.manager;
    const round = await liveRound(db, caller.id);
    const card = await db.findOneByOrFail(CardEntity, { key: caller.card });
    const { type, criteria, state, pullRequest } = card;
    const judgedCommit =
      pullRequest?.branch === state.branch ? pullRequest?.judgedCommit : undefined;
    // A release is judged on its evidence, and not by the criteria of the card that holds the round.
    const asked = round.cause === 'release' ? [] : criteria;
    return { round: round.toMessage(), cardType: type, criteria: asked, judgedCommit };
  }

  @Allow({ round: true })
  async listMessages(
    { after }: api.ListMessagesRequest,
    { card }: CallerOf<'round'>,
  ): Promise<api.ListMessagesResponse> {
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
