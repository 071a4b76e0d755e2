import type { EntityManager } from 'typeorm';
import { beginsWith, COMMENT_KINDS } from '../storage/word-index.js';
import { numberIn } from './words.js';

/** The most candidates for each project and place. Whole words come first, then newer cards. */
const CANDIDATES = 200;
/** Counting a word's cards stops here, since all such common words are equally poor filters. */
const COUNTED = 1000;
const RECENT_COMMENTS = 50;

export interface Found {
  key: string;
  project: string;
  title: string;
  type: string;
  column: string;
  archived: boolean;
  /** The least important of the `PLACES` in which a word had to be found, or 0 for the key. */
  place: number;
}

const SHOWN = 'key, cards.project, title, type, drawn_in AS column, archived';

const IN_EACH_PLACE = `unnest($1::text[]) AS within (project), generate_series(1, 3) AS at (place)`;
const HERE = 'project = within.project AND place = at.place';

export function cardsNamed(db: EntityManager, projects: string[], query: string) {
  const number = numberIn(query);
  const keys = number
    ? projects.map((project) => `${project}-${number}`)
    : [query.trim().toUpperCase()];
  return db.query<Found[]>(
    `SELECT ${SHOWN}, 0 AS place FROM cards WHERE key = ANY($2) AND project = ANY($1) ORDER BY key`,
    [projects, keys],
  );
}

/**
 * Walks the cards that have the rarest word until enough of them have the others too, and ranks
 * those. A word costs more in a less important place, and a little more if it is only a prefix.
 */
export async function cardsWith(
  db: EntityManager,
  projects: string[],
  words: string[],
  limit: number,
) {
  if (words.length === 0) return [];
  return db.query<Found[]>(
    `SELECT ${SHOWN}, worst / 2 AS place FROM (
       SELECT DISTINCT hit.* FROM ${IN_EACH_PLACE}, LATERAL (
         SELECT candidate.card, cost, worst FROM card_words candidate, LATERAL (
           SELECT sum(cost) AS cost, max(cost) AS worst, every(cost IS NOT NULL) AS has_all
             FROM unnest($2::text[]) wanted, LATERAL (
               SELECT min(place * 2 + (word <> wanted)::integer) AS cost FROM card_words
                WHERE card = candidate.card AND ${beginsWith('wanted')}) best) costs
          WHERE ${HERE} AND ${beginsWith('$3')} AND has_all
          ORDER BY word, number DESC LIMIT ${CANDIDATES}) hit) hits,
       LATERAL (SELECT * FROM cards WHERE key = hits.card LIMIT 1) cards
      ORDER BY cost, archived, created_at DESC, number DESC LIMIT $4`,
    [projects, words, await rarestOf(db, projects, words), limit],
  );
}

async function rarestOf(db: EntityManager, projects: string[], words: string[]) {
  if (words.length === 1) return words[0];
  const [{ wanted }] = await db.query<[{ wanted: string }]>(
    `SELECT wanted FROM unnest($2::text[]) wanted
      ORDER BY (SELECT count(*) FROM ${IN_EACH_PLACE}, LATERAL (
                  SELECT FROM card_words WHERE ${HERE} AND ${beginsWith('wanted')}
                   ORDER BY word LIMIT ${COUNTED}) some_of), length(wanted) DESC
      LIMIT 1`,
    [projects, words],
  );
  return wanted;
}

/** Reads the text for each card's excerpt: its description or its recent comments. */
export async function textsOf(db: EntityManager, found: Found[]): Promise<Map<string, string>> {
  const keysAt = (wanted: number) =>
    found.filter(({ place }) => place === wanted).map(({ key }) => key);
  const rows = await db.query<{ key: string; text: string }[]>(
    `SELECT key, left(description, 20000) AS text FROM cards WHERE key = ANY($1)
     UNION ALL
     SELECT key, left(string_agg(text, E'\\n'), 20000) FROM unnest($2::text[]) key, LATERAL (
       SELECT text FROM history WHERE card = key AND kind = ANY($3)
        ORDER BY id DESC LIMIT ${RECENT_COMMENTS}) recent
      GROUP BY key`,
    [keysAt(2), keysAt(3), COMMENT_KINDS],
  );
  return new Map(rows.map(({ key, text }) => [key, text]));
}
