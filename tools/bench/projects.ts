import { generateNKeysBetween } from 'fractional-indexing';
import pLimit from 'p-limit';
import type pg from 'pg';
import type { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import type { Client } from '#rpc';
import type { ClientFactory, Environment } from './environment.js';

/** In the flow preset, a move into this column starts a work round. */
export const STARTS_WORK = 'in_progress';

export async function createFlowProject(
  bench: Environment,
  client: ClientFactory,
  key: string,
  agentCommand = 'true',
) {
  const repository = await bench.repository(key);
  const project = { key, repository, preset: 'flow', agentCommand, maxRounds: 1000 };
  await client(ProjectServiceDefinition).createProject(project);
}

/** Creates cards in the projects in turn, and returns their keys. */
export function createCards(
  cards: Client<CardServiceDefinition>,
  projects: string[],
  count: number,
  fields?: { column: string; tags: string[] },
) {
  return pLimit(8).map(Array.from({ length: count }), async (_, index) => {
    const project = projects[index % projects.length];
    const card = { project, title: `Card ${index}`, column: 'backlog', ...fields };
    return (await cards.createCard(card)).key;
  });
}

/** Copies a project's first card, straight in the database, until it has `total` in these columns. */
export async function fillProject(
  database: pg.Pool,
  project: string,
  total: number,
  columns: string[],
) {
  const { rows } = await database.query<{ last: number; rank: string }>(
    'SELECT max(number) AS last, max(rank) AS rank FROM board.cards WHERE project = $1',
    [project],
  );
  const { last = 0, rank } = rows[0] ?? {};
  await database.query(
    `INSERT INTO board.cards
     SELECT copy.* FROM board.cards first,
       unnest($3::text[]) WITH ORDINALITY AS new (rank, count),
       LATERAL (SELECT ($4::text[])[count % cardinality($4::text[]) + 1] AS slug) place,
       jsonb_populate_record(first, jsonb_build_object(
         'key', $1 || '-' || ($2 + count), 'number', $2 + count, 'rank', new.rank,
         'column_slug', slug, 'drawn_in', slug)) copy
      WHERE first.key = $1 || '-1'`,
    [project, last, generateNKeysBetween(rank, null, total - last), columns],
  );
  await database.query(
    `INSERT INTO board.card_words (card, word, place, project, number)
     SELECT project || '-' || copy, word, place, project, copy
       FROM board.card_words, generate_series($2::int + 1, $3) AS copy WHERE card = $1 || '-1'`,
    [project, last, total],
  );
  await database.query('UPDATE board.projects SET last_card = $2 WHERE key = $1', [project, total]);
  await database.query('ANALYZE board.cards, board.card_words');
}
