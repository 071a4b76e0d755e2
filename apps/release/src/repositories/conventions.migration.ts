import type { Migration } from '#database';

export const conventionsMigration: Migration = {
  name: 'GitConventions1798740000000',
  sql: `
    ALTER TABLE repositories
      ADD id text UNIQUE,
      ADD commit_author jsonb,
      ADD forge_account jsonb,
      ADD sign_commits boolean NOT NULL DEFAULT false,
      ADD sealed_signing_key bytea,
      ADD signing_public_key text NOT NULL DEFAULT '';
    -- A mirror is named by this id, and those that exist are named by their project.
    UPDATE repositories SET id = project;
    ALTER TABLE repositories ALTER id SET NOT NULL;

    ALTER TABLE changes
      ADD base_branch text,
      ADD fork_points text[] NOT NULL DEFAULT '{}',
      ADD subject text NOT NULL DEFAULT '',
      ADD trailers text[] NOT NULL DEFAULT '{}';

    ALTER TABLE pull_requests
      ADD fork_points text[] NOT NULL DEFAULT '{}',
      ADD starts text[] NOT NULL DEFAULT '{}',
      ADD is_backport boolean NOT NULL DEFAULT false;
    UPDATE pull_requests SET fork_points = array_remove(ARRAY[base_commit, merge_base], NULL)
     WHERE state <> 'merged';
    -- A backport joins no release, so it would otherwise stay in this index for good.
    DROP INDEX pull_requests_project_announced_idx;
    CREATE INDEX ON pull_requests (project, announced)
      WHERE state = 'merged' AND NOT is_revert AND NOT is_backport AND release IS NULL;`,
};
