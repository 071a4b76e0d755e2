import { Injectable } from '@nestjs/common';
import type { Card } from '#contracts/board/v1/card';
import { projectOfCard } from '#names';
import { BoardService } from '../reconcile/board.service.js';
import { type Command, principalOf, type Writer } from '../reconcile/principal.js';
import { SurveyService } from '../repositories/survey.service.js';
import { asNoCard, CardReaderService } from './card-reader.service.js';

/** Runs a caller's command under the lock on its project. */
@Injectable()
export class CommandsService {
  constructor(
    private readonly board: BoardService,
    private readonly reader: CardReaderService,
    private readonly surveys: SurveyService,
  ) {}

  run<R extends { card: string }, Result>(
    request: R,
    caller: Writer,
    command: Command<R, Result>,
  ): Promise<Result> {
    return this.board
      .change(projectOfCard(request.card), async (board) =>
        command(board, await principalOf(board, caller), request),
      )
      .catch(asNoCard(request.card));
  }

  /** Runs a command, and responds with the card as the command left it. */
  async onCard<R extends { card: string }>(
    request: R,
    caller: Writer,
    command: Command<R>,
  ): Promise<Card> {
    const respond = await this.run(request, caller, async (board, principal) => {
      await command(board, principal, request);
      return this.reader.prepareResponse(board, request.card);
    });
    return respond();
  }

  /** Runs a command that creates a card and returns its key, and responds with that card. */
  async creating<R extends { project: string }>(
    request: R,
    caller: Writer,
    command: Command<R, string>,
  ): Promise<Card> {
    await this.surveys.awaitSurvey(request.project);
    const respond = await this.board.change(request.project, async (board) => {
      const key = await command(board, await principalOf(board, caller), request);
      return this.reader.prepareResponse(board, key);
    });
    return respond();
  }
}
