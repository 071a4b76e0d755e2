import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Card } from '#contracts/board/v1/card';
import { Database, queryPrepared, selectRows } from '#database';
import { undecidedHosts } from '#job-environment';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { noSuchCard } from '#service';
import { effectOfComment } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { actorOf, type Writer } from '../reconcile/principal.js';
import { QuestionEntity } from '../storage/question.entity.js';
import { DEPENDS_ON, RELATIVE_COLUMNS, type RelativeCard } from '../storage/relatives.js';
import type { CardSituation } from '../storage/situation-reader.js';
import { DETAIL_FIELDS, valuesOf } from './card-fields.js';
import { FacesService, relativeOf } from './faces.service.js';
import { destinationsOf } from './move-card.js';

const MOST_RELATIVES = 500;
const MOST_HOSTS = 50;

type Details = Awaited<ReturnType<typeof readDetails>>;

/** Reads one card with its details. No read takes the project's lock. */
@Injectable()
export class CardReaderService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly faces: FacesService,
  ) {}

  /** Reads in one snapshot, so that the card, its rounds and the workflow agree. */
  async get(key: string): Promise<Card> {
    const [situation, details] = await this.database.snapshot(
      async (db) => [await this.situationOf(db, key), await readDetails(db, key)] as const,
    );
    const [face] = await this.faces.of(situation.card.project, [situation.card]);
    return withDetails(face as Card, situation, details);
  }

  /**
   * Prepares the response to a command, inside its transaction. Call the result after the commit.
   * It reads the card again only if the transaction changed another card too.
   */
  prepareResponse(board: BoardTransaction, key: string): () => Promise<Card> {
    let details: Details | undefined;
    board.tx.beforeCommit(async () => (details = await readDetails(board.tx, key)));
    return async () => {
      const locked = board.onlyChangedCard(key);
      if (!locked || !details) return this.get(key);
      const { card, situation, startedRound } = locked;
      // The dispatcher cannot know of a new round yet, so it is not asked why the round waits.
      const [face] = await this.faces.of(card.project, [card], { explained: !startedRound });
      return withDetails(face as Card, situation, details);
    };
  }

  async destinations(key: string, caller: Writer) {
    const situation = await this.database.snapshot((db) => this.situationOf(db, key));
    return destinationsOf(situation, actorOf(caller, situation.card.project));
  }

  private async situationOf(db: EntityManager, key: string): Promise<CardSituation> {
    const project = await this.board.project(projectOfCard(key), db).catch(asNoCard(key));
    return this.board.situations(project, db).read(key);
  }
}

/** Reports a missing project as a missing card, since the caller named a card. */
export function asNoCard(key: string) {
  return (error: unknown): never => {
    throw error instanceof Refusal && error.reason === 'NO_PROJECT' ? noSuchCard(key) : error;
  };
}

async function readDetails(db: EntityManager, key: string) {
  const cardsWhere = (condition: string) =>
    queryPrepared<RelativeCard>(
      db,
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

function withDetails(face: Card, situation: CardSituation, details: Details): Card {
  const { workflow, card, family } = situation;
  const relatives = (rows: RelativeCard[]) =>
    rows.slice(0, MOST_RELATIVES).map((row) => relativeOf(workflow, row));
  return {
    ...face,
    ...valuesOf(card, DETAIL_FIELDS),
    rounds: card.rounds.map((round) => round.toMessage()),
    questions: details.questions.map((question) => question.toMessage()),
    ancestors: relatives(family.ancestors).reverse(),
    children: relatives(family.children),
    dependsOn: relatives(family.dependencies),
    dependents: relatives(details.dependents),
    filed: relatives(details.filed),
    receipts: card.receipts,
    filedFrom: card.filedFrom ?? undefined,
    refusedHosts: refusedHostsOf(situation),
    commentEffect: effectOfComment(situation, { kind: 'person', approver: false }),
  };
}

function refusedHostsOf({ card, environment }: CardSituation) {
  const { checks = [], baseCheck } = card.pullRequest ?? {};
  const jobs = [...checks, baseCheck?.check, ...card.rounds.toReversed()];
  const refused = jobs.flatMap((job) => job?.refusedHosts ?? []);
  return undecidedHosts(refused, environment).slice(0, MOST_HOSTS);
}
