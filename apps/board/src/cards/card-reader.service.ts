import { Injectable } from '@nestjs/common';
import { setImmediate } from 'node:timers/promises';
import type { EntityManager } from 'typeorm';
import type { Card } from '#contracts/board/v1/card';
import { Database, selectRows } from '#database';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { noSuchCard } from '#service';
import { effectOfComment } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { RELATIVE_COLUMNS, type RelativeCard } from '../storage/card-rows.js';
import { QuestionEntity } from '../storage/question.entity.js';
import { DEPENDS_ON } from '../storage/relatives.js';
import type { CardSituation } from '../storage/situation-reader.js';
import { relativeOf } from './face.js';
import { FacesService } from './faces.service.js';

const MOST_RELATIVES = 500;

/** Reads one card whole. */
@Injectable()
export class CardReaderService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly faces: FacesService,
  ) {}

  /** One snapshot, so that the card, its rounds and the workflow agree. */
  async get(key: string): Promise<Card> {
    const [situation, attached] = await this.database.snapshot(async (db) => {
      const project = await this.board.project(projectOfCard(key), db).catch(asNoCard(key));
      return Promise.all([this.board.situations(project, db).read(key), attachedTo(db, key)]);
    });
    const [face] = await this.faces.of(situation.card.project, [situation.card]);
    return whole(face as Card, situation, attached);
  }

  /**
   * Begins the answer to a command, in its transaction. The card
   * is read again only if the transaction has changed another one too.
   */
  async answerFor(board: BoardTransaction, key: string): Promise<() => Promise<Card>> {
    const attached = await attachedTo(board.tx, key);
    return async () => {
      // The command's events leave first.
      await setImmediate();
      const locked = board.outcomeFor(key);
      if (!locked) return this.get(key);
      const { card, situation, startedRound } = locked;
      // The dispatcher cannot yet know of a new round.
      const [face] = await this.faces.of(card.project, [card], { explained: !startedRound });
      return whole(face as Card, situation, attached);
    };
  }
}

/** To a caller who names a card, it is the card that does not exist. */
export function asNoCard(key: string) {
  return (error: unknown): never => {
    throw error instanceof Refusal && error.reason === 'NO_PROJECT' ? noSuchCard(key) : error;
  };
}

async function attachedTo(db: EntityManager, key: string) {
  const cardsWhere = (condition: string) =>
    db.query<RelativeCard[]>(
      `SELECT ${RELATIVE_COLUMNS} FROM cards WHERE ${condition}
        ORDER BY number LIMIT ${MOST_RELATIVES}`,
      [key],
    );
  const [questions, filed, dependents] = await Promise.all([
    selectRows(db, QuestionEntity, 'WHERE card = $1 ORDER BY created_at', [key]),
    cardsWhere('filed_from = $1'),
    cardsWhere(DEPENDS_ON),
  ]);
  return { questions, filed, dependents };
}

function whole(
  face: Card,
  situation: CardSituation,
  read: Awaited<ReturnType<typeof attachedTo>>,
): Card {
  const { workflow, card, family } = situation;
  const relatives = (rows: RelativeCard[]) =>
    rows.slice(0, MOST_RELATIVES).map((row) => relativeOf(workflow, row));
  return {
    ...face,
    description: card.description,
    criteria: card.criteria,
    rounds: card.rounds.map((round) => round.toMessage()),
    questions: read.questions.map((question) => question.toMessage()),
    ancestors: relatives(family.ancestors).reverse(),
    children: relatives(family.children),
    dependsOn: relatives(family.dependencies),
    dependents: relatives(read.dependents),
    filed: relatives(read.filed),
    receipts: card.receipts.map((each) => ({ ...each, mergeTime: new Date(each.mergeTime) })),
    filedFrom: card.filedFrom ?? undefined,
    commentEffect: effectOfComment(situation, { kind: 'person', approver: false }),
  };
}
