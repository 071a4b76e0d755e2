import { generateKeyBetween } from 'fractional-indexing';
import type { EntityManager } from 'typeorm';
import { prepared } from '#database';
import { CardEntity } from './card.entity.js';

export type Place = 'top' | 'bottom' | { before: string };

/** A rank for a card in a column. If the card to stand before has left, it goes to the bottom. */
export async function rankIn(
  db: EntityManager,
  { project, key }: Pick<CardEntity, 'project' | 'key'>,
  column: string,
  place: Place,
): Promise<string> {
  const edge = async (aggregate: 'min' | 'max', below?: string) => {
    const [row] = await db.query<{ rank: string | null }[]>(
      prepared(`SELECT ${aggregate}(rank) AS rank FROM cards
        WHERE project = $1 AND column_slug = $2 AND key <> $3 ${below ? 'AND rank < $4' : ''}`),
      [project, column, key, ...(below ? [below] : [])],
    );
    return row?.rank;
  };
  if (place === 'top') return generateKeyBetween(null, await edge('min'));
  const next =
    place === 'bottom'
      ? null
      : await db.findOne(CardEntity, {
          select: { key: true, rank: true },
          where: { key: place.before.toUpperCase(), project, column },
        });
  return generateKeyBetween(await edge('max', next?.rank), next?.rank);
}
