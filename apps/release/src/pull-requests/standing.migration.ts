import type { Migration } from '#database';

export const standingMigration: Migration = {
  name: 'PullRequestStanding1798750100000',
  sql: `
    ALTER TABLE changes
      ADD card_uid text NOT NULL DEFAULT '',
      ADD archived boolean NOT NULL DEFAULT false;
    ALTER TABLE pull_requests
      ADD remade_from text,
      ADD stepped_out boolean NOT NULL DEFAULT false,
      ADD archived boolean NOT NULL DEFAULT false;`,
};
