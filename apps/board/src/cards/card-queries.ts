import type { EntityManager } from 'typeorm';
import type { readPage } from '#paging';
import type { Column } from '#workflow';
import { applySelection, type CardSelection } from '../search/filter.js';
import { CardEntity } from '../storage/card.entity.js';
import { RoundEntity } from '../storage/round.entity.js';
import { DETAIL_FIELDS } from './card-fields.js';

type Page = ReturnType<typeof readPage>;

export function sortKeyOf({ archived, number, drawnIn, rank, key }: CardEntity): string {
  return archived ? `${number}` : `${drawnIn} ${rank} ${key}`;
}

/** Reads a page of cards and one more, column by column, so that each query follows an index. */
export async function cardsOnTheBoard(
  db: EntityManager,
  selection: CardSelection,
  columns: Column[],
  page: Page,
) {
  const [lastColumn, rank = '', key = ''] = page.after?.split(' ') ?? [];
  const first = Math.max(
    0,
    columns.findIndex(({ slug }) => slug === lastColumn),
  );
  const cards: CardEntity[] = [];
  for (const { slug } of columns.slice(first)) {
    const query = matching(db, selection).andWhere('NOT card.archived AND card.drawnIn = :slug', {
      slug,
    });
    if (slug === lastColumn) query.andWhere('(card.rank, card.key) > (:rank, :key)', { rank, key });
    query.orderBy('card.rank').addOrderBy('card.key');
    cards.push(...(await query.limit(page.size + 1 - cards.length).getMany()));
    if (cards.length > page.size) break;
  }
  return cards;
}

/** Reads a page of archived cards and one more, the newest first. */
export function cardsInTheArchive(
  db: EntityManager,
  selection: CardSelection,
  columns: Column[],
  page: Page,
) {
  const slugs = columns.map(({ slug }) => slug);
  const query = matching(db, selection).andWhere('card.archived AND card.column = ANY(:slugs)', {
    slugs,
  });
  if (page.after) query.andWhere('card.number < :after', { after: Number(page.after) | 0 });
  return query
    .orderBy('card.number', 'DESC')
    .limit(page.size + 1)
    .getMany();
}

function matching(db: EntityManager, selection: CardSelection) {
  const { columns } = db.getRepository(CardEntity).metadata;
  const shown = columns
    .filter(({ propertyName }) => !DETAIL_FIELDS.some((field) => field === propertyName))
    .map(({ propertyName }) => `card.${propertyName}`);
  return applySelection(db.createQueryBuilder(CardEntity, 'card').select(shown), selection);
}

/** Counts the selected cards that are drawn in each column. */
export function countSelected(db: EntityManager, selection: CardSelection) {
  return applySelection(db.createQueryBuilder(CardEntity, 'card'), selection)
    .andWhere('NOT card.archived')
    .select('card.drawnIn', 'slug')
    .addSelect('count(*)::integer', 'count')
    .groupBy('card.drawnIn')
    .getRawMany<{ slug: string; count: number }>();
}

/** Gives each card the rounds that its face may show: the latest, and any that has not ended. */
export async function attachRounds(db: EntityManager, cards: CardEntity[]): Promise<void> {
  const byKey = new Map(cards.map((card) => [card.key, Object.assign(card, { rounds: [] })]));
  if (cards.length === 0) return;
  const rounds = await db
    .createQueryBuilder(RoundEntity, 'round')
    .where('round.card = ANY(:keys)', { keys: [...byKey.keys()] })
    .andWhere(
      '(NOT round.settled OR round.number = (SELECT max(number) FROM rounds WHERE card = round.card))',
    )
    .orderBy('round.number')
    .getMany();
  for (const round of rounds) (byKey.get(round.card) as CardEntity).rounds.push(round);
}
