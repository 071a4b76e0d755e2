import { generateNKeysBetween } from 'fractional-indexing';

/** Copies a project's first card, straight in the database, until it has `total` in these columns. */
export async function fillProject(database, project, total, columns) {
  const { rows } = await database.query(
    'SELECT max(number) AS last, max(rank) AS rank FROM board.cards WHERE project = $1',
    [project],
  );
  const [{ last, rank }] = rows;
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
