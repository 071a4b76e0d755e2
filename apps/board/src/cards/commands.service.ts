import { Injectable } from '@nestjs/common';
import type { Card } from '#contracts/board/v1/card';
import { projectOfCard, Refusal } from '#rpc';
import { noSuchCard } from '#service';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { BoardService } from '../deciding/board.service.js';
import { type Hand, handOf, type Writer } from '../deciding/hand.js';
import { CardReaderService } from './card-reader.service.js';

type Command<Request, Result> = (
  board: BoardTransaction,
  hand: Hand,
  request: Request,
) => Promise<Result>;

/** Runs a caller's command under the lock on its project. */
@Injectable()
export class CommandsService {
  constructor(
    private readonly board: BoardService,
    private readonly reader: CardReaderService,
  ) {}

  async run<R extends { card: string }, Result>(
    request: R,
    caller: Writer,
    command: Command<R, Result>,
  ) {
    try {
      return await this.board.change(projectOfCard(request.card), async (board) =>
        command(board, await handOf(board, caller), request),
      );
    } catch (error) {
      throw error instanceof Refusal && error.reason === 'NO_PROJECT'
        ? noSuchCard(request.card)
        : error;
    }
  }

  /** Answers with the card as it then is. */
  async onCard<R extends { card: string }>(
    request: R,
    caller: Writer,
    command: Command<R, void>,
  ): Promise<Card> {
    await this.run(request, caller, command);
    return this.reader.get(request.card);
  }

  /** For a command that makes a card and returns its key. */
  async creating<R extends { project: string }>(
    request: R,
    caller: Writer,
    command: Command<R, string>,
  ): Promise<Card> {
    const key = await this.board.change(request.project, async (board) =>
      command(board, await handOf(board, caller), request),
    );
    return this.reader.get(key);
  }
}
