import type { EntityManager } from 'typeorm';
import { prepared, selectRows } from '#database';
import type { Relative } from '#workflow';
import { CardEntity } from '../cards/card.entity.js';
import { RoundEntity } from '../rounds/round.entity.js';

export interface RelativeRow extends Relative {
  title: string;
  parent: string | null;
  dependencies: string[];
  familyRounds: number;
}

export const RELATIVE_COLUMNS = `key, title, type, column_slug AS "column", archived, tags, unmerged,
  finished_head AS "finishedHead", rollup, parent, dependencies, family_rounds AS "familyRounds"`;

export type CardRows = [CardEntity[], RoundEntity[], children: RelativeRow[]];

/** What its key alone leads to, which can therefore share a round trip with the project's lock. */
export function readCardRows(db: EntityManager, key: string): Promise<CardRows> {
  return Promise.all([
    selectRows(db, CardEntity, 'WHERE key = $1', [key]),
    roundsOn(db, [key]),
    relatives(db, 'parent', [key]),
  ]);
}

export function roundsOn(db: EntityManager, cards: string[]): Promise<RoundEntity[]> {
  const [test, value] = among(cards);
  return selectRows(db, RoundEntity, `WHERE card ${test} ORDER BY number`, [value]);
}

export async function relatives(db: EntityManager, field: 'key' | 'parent', keys: string[]) {
  if (keys.length === 0) return [];
  const [test, value] = among(keys);
  const sql = `SELECT ${RELATIVE_COLUMNS} FROM cards WHERE ${field} ${test} ORDER BY number`;
  return db.query<RelativeRow[]>(prepared(sql), [value]);
}

/** Postgres plans a statement with a list anew each time, since the list's length matters. */
function among(keys: string[]) {
  return keys.length === 1 ? (['= $1', keys[0]] as const) : (['= ANY($1)', keys] as const);
}
