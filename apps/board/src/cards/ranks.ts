import { generateKeyBetween } from 'fractional-indexing';
import type { EntityManager } from 'typeorm';
import { prepared, type Transaction } from '#database';
import { CardEntity } from './card.entity.js';

export type Place = 'top' | 'bottom' | { before: string };

type Ranked = Pick<CardEntity, 'project' | 'key'>;

/** It holds for a transaction's first ranking only. */
const readAhead = new WeakMap<
  EntityManager,
  { key: string; column: string; last: Promise<Edge> }
>();

type Edge = string | null | undefined;

/** For a card that is about to be moved, so that its rank takes no round trip of its own. */
export function readBottomAhead(tx: Transaction, card: Ranked, column: string): void {
  const last = edge(tx, card, column, 'max');
  tx.defer(last);
  readAhead.set(tx, { key: card.key, column, last });
}

/** A rank for a card in a column. If the card to stand before has left, it goes to the bottom. */
export async function rankIn(
  db: EntityManager,
  card: Ranked,
  column: string,
  place: Place,
): Promise<string> {
  const ahead = readAhead.get(db);
  readAhead.delete(db);
  if (place === 'top') return generateKeyBetween(null, await edge(db, card, column, 'min'));
  if (place === 'bottom') {
    const known = ahead?.key === card.key && ahead.column === column;
    return generateKeyBetween(await (known ? ahead.last : edge(db, card, column, 'max')), null);
  }
  const next = await db.findOne(CardEntity, {
    select: { key: true, rank: true },
    where: { key: place.before.toUpperCase(), project: card.project, column },
  });
  return generateKeyBetween(await edge(db, card, column, 'max', next?.rank), next?.rank);
}

async function edge(
  db: EntityManager,
  { project, key }: Ranked,
  column: string,
  aggregate: 'min' | 'max',
  below?: string,
): Promise<Edge> {
  const [row] = await db.query<{ rank: Edge }[]>(
    prepared(`SELECT ${aggregate}(rank) AS rank FROM cards
      WHERE project = $1 AND column_slug = $2 AND key <> $3 ${below ? 'AND rank < $4' : ''}`),
    [project, column, key, ...(below ? [below] : [])],
  );
  return row?.rank;
}
