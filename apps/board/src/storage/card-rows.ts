import type { EntityManager } from 'typeorm';
import { selectRows } from '#database';
import type { Relative } from '#workflow';
import { CardEntity } from './card.entity.js';
import { RoundEntity } from './round.entity.js';

export interface RelativeCard extends Relative {
  title: string;
  parent: string | null;
  dependencies: string[];
  familyRounds: number;
}

export const RELATIVE_COLUMNS = `key, title, type, column_slug AS "column", archived, tags, unmerged,
  base_branch AS "baseBranch", finished_head AS "finishedHead", rollup, parent, dependencies,
  family_rounds AS "familyRounds"`;

const ANY_KEY = `ANY($1::text[])`;

export type CardRows = [CardEntity[], RoundEntity[], children: RelativeCard[]];

/** What its key alone leads to, which can therefore share a round trip with the project's lock. */
export function readCardRows(db: EntityManager, key: string): Promise<CardRows> {
  return Promise.all([
    selectRows(db, CardEntity, 'WHERE key = $1', [key]),
    roundsOn(db, [key]),
    relatives(db, 'parent', [key]),
  ]);
}

export function roundsOn(db: EntityManager, cards: string[]): Promise<RoundEntity[]> {
  return selectRows(db, RoundEntity, `WHERE card = ${ANY_KEY} ORDER BY number`, [cards]);
}

export async function relatives(db: EntityManager, field: 'key' | 'parent', keys: string[]) {
  if (keys.length === 0) return [];
  const sql = `SELECT ${RELATIVE_COLUMNS} FROM cards WHERE ${field} = ${ANY_KEY} ORDER BY number`;
  return db.query<RelativeCard[]>(sql, [keys]);
}
