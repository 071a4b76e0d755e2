import { generateKeyBetween } from 'fractional-indexing';
import type { EntityManager } from 'typeorm';
import { queryPrepared } from '#database';
import { CardEntity } from './card.entity.js';

type Position = 'top' | 'bottom' | { before: string };

/** Returns a rank in a column. If the `before` card has left the column, the rank is the last. */
export async function rankIn(
  db: EntityManager,
  { project, key }: Pick<CardEntity, 'project' | 'key'>,
  column: string,
  position: Position,
): Promise<string> {
  const edgeRank = async (aggregate: 'min' | 'max', below?: string) => {
    const [row] = await queryPrepared<{ rank: string | null }>(
      db,
      `SELECT ${aggregate}(rank) AS rank FROM cards
        WHERE project = $1 AND column_slug = $2 AND key <> $3 ${below ? 'AND rank < $4' : ''}`,
      [project, column, key, ...(below ? [below] : [])],
    );
    return row?.rank;
  };
  if (position === 'top') return generateKeyBetween(null, await edgeRank('min'));
  if (position === 'bottom') return generateKeyBetween(await edgeRank('max'), null);
  const next = await db.findOne(CardEntity, {
    select: { key: true, rank: true },
    where: { key: position.before.toUpperCase(), project, column },
  });
  return generateKeyBetween(await edgeRank('max', next?.rank), next?.rank);
}
