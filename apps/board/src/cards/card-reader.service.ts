import { Injectable } from '@nestjs/common';
import type { Card } from '#contracts/board/v1/card';
import { Database } from '#database';
import { projectOfCard } from '#rpc';
import { noSuchCard } from '#service';
import { QuestionEntity } from '../conversation/question.entity.js';
import { BoardService } from '../deciding/board.service.js';
import { DEPENDS_ON } from '../deciding/kin.js';
import { RELATIVE_COLUMNS, type RelativeRow } from '../deciding/situations.js';
import { CardEntity } from './card.entity.js';
import { relativeOf } from './card.view.js';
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

  async get(key: string): Promise<Card> {
    // One snapshot, so that the card, its rounds and the workflow agree.
    const read = await this.database.manager.transaction('REPEATABLE READ', async (db) => {
      const card = await db.findOneBy(CardEntity, { key });
      if (!card) throw noSuchCard(key);
      const project = await this.board.project(projectOfCard(key), db);
      return {
        situation: await this.board.situations(project, db).of(card),
        questions: await db.find(QuestionEntity, {
          where: { card: key },
          order: { createdAt: 'ASC' },
        }),
        filed: await db.query<RelativeRow[]>(
          `SELECT ${RELATIVE_COLUMNS} FROM cards WHERE filed_from = $1 ORDER BY number LIMIT $2`,
          [key, MOST_RELATIVES],
        ),
        dependents: await db.query<RelativeRow[]>(
          `SELECT ${RELATIVE_COLUMNS} FROM cards WHERE ${DEPENDS_ON} ORDER BY number LIMIT $2`,
          [key, MOST_RELATIVES],
        ),
      };
    });
    const { workflow, card, family } = read.situation;
    const [face] = (await this.faces.of(card.project, [card])) as [Card];
    const relatives = (rows: RelativeRow[]) =>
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
    };
  }
}
