import { generateKeyBetween } from 'fractional-indexing';
import type { EntityManager } from 'typeorm';
import { CardEntity } from './card.entity.js';

type Position = 'top' | 'bottom' | { before: string };

type Ranked = Pick<CardEntity, 'project' | 'key'>;

/** Returns a rank in a column. If the `before` card has left the column, the rank is the last. */
export async function rankIn(
  db: EntityManager,
  card: Ranked,
  column: string,
  position: Position,
): Promise<string> {
  if (position === 'top') return generateKeyBetween(null, await extremeRank(db, card, column, 'min'));
  if (position === 'bottom') return generateKeyBetween(await extremeRank(db, card, column, 'max'), null);
  const next = await db.findOne(CardEntity, {
    select: { key: true, rank: true },
    where: { key: position.before.toUpperCase(), project: card.project, column },
  });
  return generateKeyBetween(await extremeRank(db, card, column, 'max', next?.rank), next?.rank);
}

async function extremeRank(
  db: EntityManager,
  { project, key }: Ranked,
  column: string,
  aggregate: 'min' | 'max',
  below?: string,
) {
  const [row] = await db.query<{ rank: string | null }[]>(
    `SELECT ${aggregate}(rank) AS rank FROM cards
      WHERE project = $1 AND column_slug = $2 AND key <> $3 ${below ? 'AND rank < $4' : ''}`,
    [project, column, key, ...(below ? [below] : [])],
  );
  return row?.rank;
}
