import type { EntityManager } from 'typeorm';
import type { CardType } from '#workflow';
import type { EventType } from '../storage/event-types.js';

/** What has happened to a card, the oldest first. Times are in milliseconds. */
export interface CardHistory {
  key: string;
  type: CardType;
  column: string;
  archived: boolean;
  closedAt: number | null;
  entries: { what: EntryType; time: number; from: string | null; to: string | null }[];
  rounds: { kind: string; start: number; end: number | null; costUsd: number | null }[];
}

const KINDS = ['created', 'moved', 'question', 'answer'] as const;
const EVENTS = ['card.archived', 'card.restored', 'pull_request.merged'] satisfies EventType[];
type EntryType = (typeof KINDS)[number] | (typeof EVENTS)[number];

const IS_RELEVANT = `(kind = ANY($3) OR event ->> 'type' = ANY($4))`;
const ms = (time: string) => `(extract(epoch FROM ${time}) * 1000)::float8`;

/** Reads the histories of the cards that have changed since a time. */
export function readHistories(
  db: EntityManager,
  project: string,
  since: Date,
): Promise<CardHistory[]> {
  return db.query<CardHistory[]>(
    `SELECT key, type, column_slug AS "column", archived, ${ms('closed_at')} AS "closedAt",
       (SELECT json_agg(json_build_object(
                 'what', CASE WHEN kind = ANY($3) THEN kind ELSE event ->> 'type' END,
                 'time', ${ms('time')}, 'from', move -> 'from', 'to', move -> 'to') ORDER BY id)
          FROM history WHERE card = key AND ${IS_RELEVANT}) AS entries,
       (SELECT coalesce(json_agg(json_build_object(
                 'kind', kind, 'start', ${ms('started_at')}, 'end', ${ms('ended_at')},
                 'costUsd', usage -> 'costUsd') ORDER BY started_at), '[]')
          FROM rounds WHERE card = key AND started_at IS NOT NULL) AS rounds
     FROM cards WHERE key = ANY(ARRAY(
       SELECT DISTINCT card FROM history
        WHERE split_part(card, '-', 1) = $1 AND time >= $2 AND ${IS_RELEVANT}))`,
    [project, since, KINDS, EVENTS],
  );
}

/** The cards in each column now. A parked card counts where it was parked from. */
export async function countByColumn(db: EntityManager, project: string) {
  const rows = await db.query<{ slug: string; count: number }[]>(
    `WITH parked AS (
       SELECT column_slug, drawn_in FROM cards
        WHERE project = $1 AND parked_for IS NOT NULL AND NOT archived)
     SELECT slug, sum(cards)::integer AS count FROM (
       SELECT slug, cards FROM column_counts WHERE project = $1
       UNION ALL SELECT drawn_in, -1 FROM parked
       UNION ALL SELECT column_slug, 1 FROM parked) AS parts
      GROUP BY slug`,
    [project],
  );
  return new Map(rows.map(({ slug, count }) => [slug, count]));
}
