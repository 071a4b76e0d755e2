import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type * as api from '#contracts/board/v1/card_service';
import { Database } from '#database';
import { pageOf, readPage } from '#paging';
import { has, playbooksIn } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { readColumn } from '../requests/input.js';
import { type CardSelection, selectsAll } from '../search/filter.js';
import type { CardEntity } from '../storage/card.entity.js';
import {
  attachRounds,
  cardsInTheArchive,
  cardsOnTheBoard,
  countSelected,
  sortKeyOf,
} from './card-queries.js';
import { FacesService } from './faces.service.js';

type Totals = Omit<api.Board, 'columns'>;

/** Reads a page of cards in one snapshot, so that one which moves is neither missed nor shown twice. */
@Injectable()
export class CardListService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly faces: FacesService,
  ) {}

  async list(request: api.ListCardsRequest): Promise<api.ListCardsResponse> {
    const page = readPage(request);
    const { items, nextPageToken } = await this.database.snapshot(async (db) => {
      const { workflow } = await this.board.project(request.project, db);
      const columns = request.column ? [readColumn(workflow, request.column)] : workflow.columns;
      const read = request.archived ? cardsInTheArchive : cardsOnTheBoard;
      const found = pageOf(await read(db, request, columns, page), page, sortKeyOf);
      await attachRounds(db, found.items);
      return found;
    });
    return { cards: await this.faces.of(request.project, items), nextPageToken };
  }

  async getBoard(request: api.GetBoardRequest): Promise<api.Board> {
    const { project } = request;
    const page = readPage(request);
    const { columns, cards, totals } = await this.database.snapshot(async (db) => {
      const { workflow } = await this.board.project(project, db);
      const counts = await this.counts(db, request);
      const columns = [];
      const cards: CardEntity[] = [];
      for (const column of workflow.columns.filter((each) => !has(each, 'deferred'))) {
        const cardCount = counts.get(column.slug) ?? 0;
        const rows = cardCount > 0 ? await cardsOnTheBoard(db, request, [column], page) : [];
        const { items, nextPageToken } = pageOf(rows, page, sortKeyOf);
        const agents = [...new Set(playbooksIn(workflow, column).map(({ agent }) => agent))];
        columns.push({ slug: column.slug, agents, cardCount, nextPageToken });
        cards.push(...items);
      }
      await attachRounds(db, cards);
      return { columns, cards, totals: await this.totals(db, project) };
    });
    const faces = await this.faces.of(project, cards);
    return {
      ...totals,
      columns: columns.map((each) => ({
        ...each,
        cards: faces.filter(({ column }) => column === each.slug),
      })),
    };
  }

  private async counts(db: EntityManager, selection: CardSelection): Promise<Map<string, number>> {
    const rows = selectsAll(selection)
      ? await db.query<{ slug: string; count: number }[]>(
          'SELECT slug, cards AS count FROM column_counts WHERE project = $1',
          [selection.project],
        )
      : await countSelected(db, selection);
    return new Map(rows.map(({ slug, count }) => [slug, count]));
  }

  private async totals(db: EntityManager, project: string): Promise<Totals> {
    const [totals] = await db.query<[Totals]>(
      `SELECT * FROM
         (SELECT count(*) FILTER (WHERE phase NOT IN ('queued', 'stopped'))::integer AS "runningRounds",
                 count(*) FILTER (WHERE phase = 'queued')::integer AS "queuedRounds"
            FROM rounds WHERE project = $1 AND NOT settled) rounds,
         (SELECT count(DISTINCT wip_place) FILTER (WHERE wip_class = 'stories')::integer AS "wipStories",
                 count(DISTINCT wip_place) FILTER (WHERE wip_class = 'epics')::integer AS "wipEpics"
            FROM cards WHERE project = $1 AND wip_place IS NOT NULL) wip`,
      [project],
    );
    return totals;
  }
}
