import type { Migration } from '#database';

/**
 * Reads from the history which cards are suggestions, and which went to the archive together. One
 * command wrote the lines of a family within moments, and that of the card it named last.
 */
export const marksMigration: Migration = {
  name: 'CardMarks1798750000000',
  sql: `
    UPDATE cards SET course = course || '{"suggested": true}'
    WHERE NOT archived AND course ->> 'stint' = '1' AND course ->> 'plan' IS NULL AND EXISTS (
      SELECT FROM history WHERE card = key AND kind = 'created' AND author ->> 'kind' <> 'person');

    WITH RECURSIVE latest AS (
      SELECT DISTINCT ON (key) key, parent, id, author, time FROM cards JOIN history ON card = key
      WHERE archived AND event ->> 'type' = 'card.archived' ORDER BY key, id DESC
    ), line AS (
      SELECT key, key AS above, 0 AS depth FROM latest
      UNION ALL
      SELECT line.key, parent, depth + 1 FROM line JOIN cards ON cards.key = above
      WHERE parent IS NOT NULL
    ), together AS (
      SELECT DISTINCT ON (own.key) own.key, above
      FROM line JOIN latest own ON own.key = line.key JOIN latest root ON root.key = above
      WHERE own.author ->> 'kind' <> 'system' AND root.author = own.author
        AND root.id >= own.id AND root.time < own.time + interval '10 seconds'
      ORDER BY own.key, depth DESC
    )
    UPDATE cards SET course = course || jsonb_build_object('archivedWith', above)
    FROM together WHERE cards.key = together.key;

    -- What is stored of each card's decision follows from rules that have changed.
    UPDATE cards SET look_again_at = now() WHERE NOT archived OR unmerged;`,
};
