import type { Migration } from '#database';

export const tokenCreatorsMigration: Migration = {
  name: 'MakersAndNames1798790000000',
  sql: `
    ALTER TABLE enrolment_token ADD creator_id text;

    -- Of the runners that share a name, one that is connected keeps it.
    UPDATE runner SET name = name || '-' || left(id, 4) WHERE id IN (
      SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY lower(name) ORDER BY connected DESC, change_time DESC)
          FROM runner) AS namesakes
       WHERE row_number > 1);`,
};
