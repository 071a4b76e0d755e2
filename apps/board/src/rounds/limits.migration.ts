import type { Migration } from '#database';

export const limitsMigration: Migration = {
  name: 'RoundLimits1798750100000',
  sql: `
    ALTER TABLE rounds ADD silent_since timestamptz;
    ALTER TABLE history ADD round uuid;

    -- A family's rounds were counted as they were queued, and are now counted as they begin.
    WITH RECURSIVE family AS (
      SELECT key AS root, key FROM cards WHERE parent IS NULL AND family_rounds > 0
      UNION ALL
      SELECT root, cards.key FROM family JOIN cards ON cards.parent = family.key
    ), unbegun AS (
      SELECT root, count(*) AS rounds FROM family JOIN rounds ON card = key
      WHERE started_at IS NULL GROUP BY root
    )
    UPDATE cards SET family_rounds = greatest(0, family_rounds - unbegun.rounds)
    FROM unbegun WHERE key = root;`,
};
