import type { EntityManager } from 'typeorm';
import { queryPrepared, textList } from '#database';
import type { Outline, Relation, Relative } from '#workflow';
import type { CardEntity } from './card.entity.js';

export interface RelativeCard extends Relative {
  title: string;
  parent: string | null;
  dependencies: string[];
  familyRounds: number;
}

export const RELATIVE_COLUMNS = `key, title, type, column_slug AS "column", archived, tags, unmerged,
  base_branch AS "baseBranch", finished_head AS "finishedHead", rollup, parent, dependencies,
  family_rounds AS "familyRounds"`;

export async function readRelatives(db: EntityManager, field: 'key' | 'parent', keys: string[]) {
  if (keys.length === 0) return [];
  const sql = `SELECT ${RELATIVE_COLUMNS} FROM cards WHERE ${field} = ANY(${textList('$1')}) ORDER BY number`;
  return queryPrepared<RelativeCard>(db, sql, [keys]);
}

/** The first waiter usually takes a freed place. The others are decided in case it does not. */
const WIP_WAITERS_AT_ONCE = 3;

const WITH_DESCENDANTS = (roots: string) => `
  WITH RECURSIVE tree AS (
    SELECT key, number, 0 AS depth FROM cards WHERE ${roots}
    UNION ALL
    SELECT cards.key, cards.number, depth + 1 FROM cards JOIN tree ON cards.parent = tree.key)
  SELECT key, depth FROM tree ORDER BY depth, number`;

export const DEPENDS_ON = `dependencies <> '{}' AND dependencies @> ARRAY[$1]`;

/** A story or bug under another may share a newly taken place, wherever it is in the queue. */
const WIP_WAITERS = `
  (SELECT key FROM cards WHERE project = $1 AND waiting_reason = 'wip_stories'
    ORDER BY queue_order LIMIT ${WIP_WAITERS_AT_ONCE})
  UNION ALL
  (SELECT key FROM cards WHERE project = $1 AND waiting_reason = 'wip_epics'
    ORDER BY queue_order LIMIT ${WIP_WAITERS_AT_ONCE})
  UNION ALL
  (SELECT child.key FROM cards child JOIN cards parent ON parent.key = child.parent
    WHERE child.project = $1 AND child.waiting_reason = 'wip_stories' AND parent.type <> 'epic')`;

/** The card's descendants, the nearest first. Its children are at depth 0. */
export function descendantsOf(db: EntityManager, key: string) {
  return db.query<{ key: string; depth: number }[]>(WITH_DESCENDANTS('parent = $1'), [key]);
}

/** Finds the cards that `affectedBy` names. */
export async function relatedKeys(
  db: EntityManager,
  relation: Relation,
  card: CardEntity,
  before?: Outline,
): Promise<string[]> {
  if (relation === 'parents') return [before?.parent, card.parent].flatMap((key) => key ?? []);
  if ((relation === 'children' || relation === 'descendants') && !card.rollup) return [];
  const sql = {
    children: 'SELECT key FROM cards WHERE parent = $1 ORDER BY queue_order',
    descendants: WITH_DESCENDANTS('parent = $1'),
    dependents: WITH_DESCENDANTS(DEPENDS_ON),
    filed: `SELECT key FROM cards WHERE filed_from = $1 AND waiting_reason = 'filer' ORDER BY number`,
    wipWaiters: WIP_WAITERS,
  }[relation];
  const owner = relation === 'wipWaiters' ? card.project : card.key;

  // A child takes a place in its story's name, and that story may be waiting for it.
  const sharer = relation === 'wipWaiters' && card.wipPlace ? [card.wipPlace] : [];
  return [...(await selectKeys(db, sql, [owner])), ...sharer];
}

export const activeProjects = (db: EntityManager) =>
  selectKeys(db, 'SELECT key FROM projects WHERE NOT removing');

/** Runs a query that selects one column, `key`. */
export async function selectKeys(db: EntityManager, sql: string, values: unknown[] = []) {
  return (await db.query<{ key: string }[]>(sql, values)).map(({ key }) => key);
}
