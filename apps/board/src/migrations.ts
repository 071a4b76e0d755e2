import type { Migration } from '#database';
import { countsMigration } from './cards/counts.migration.js';
import { marksMigration } from './cards/marks.migration.js';
import { parkedMigration } from './cards/parked.migration.js';
import { recountMigration } from './cards/recount.migration.js';
import { eventsMigration } from './events/events.migration.js';
import { insightsMigration } from './insights/insights.migration.js';
import { needsMigration } from './needs/needs.migration.js';
import { conventionsMigration } from './projects/conventions.migration.js';
import { environmentMigration } from './projects/environment.migration.js';
import { removalMigration } from './removal/removal.migration.js';
import { forkPointsMigration } from './rounds/fork-points.migration.js';
import { limitsMigration } from './rounds/limits.migration.js';
import { refusedHostsMigration } from './rounds/refused-hosts.migration.js';
import { wordsMigration } from './search/words.migration.js';

export const migrations: Migration[] = [
  {
    name: 'Board1798675300000',
    sql: `
      CREATE TABLE projects (
        key text COLLATE "C" PRIMARY KEY,
        name text NOT NULL,
        setup_command text NOT NULL,
        check_command text NOT NULL,
        max_rounds integer NOT NULL,
        auto_merge boolean NOT NULL,
        merge_unchecked boolean NOT NULL,
        human_review boolean NOT NULL,
        ask_first boolean NOT NULL,
        stacking boolean NOT NULL,
        budgets jsonb NOT NULL,
        tags text[] NOT NULL,
        sample boolean NOT NULL,
        creator text NOT NULL,
        version integer NOT NULL,
        workflow jsonb NOT NULL,
        workflow_edit jsonb NOT NULL,
        last_card integer NOT NULL
      );

      CREATE TABLE cards (
        key text COLLATE "C" PRIMARY KEY,
        project text COLLATE "C" NOT NULL REFERENCES projects,
        number integer NOT NULL,
        title text NOT NULL,
        description text NOT NULL,
        criteria text[] NOT NULL,
        type text NOT NULL,
        priority text NOT NULL,
        assignee jsonb,
        parent text COLLATE "C" REFERENCES cards,
        dependencies text[] NOT NULL,
        tags text[] NOT NULL,
        express boolean NOT NULL,
        pre_approved boolean NOT NULL,
        column_slug text NOT NULL,
        rank text COLLATE "C" NOT NULL,
        archived boolean NOT NULL,
        version integer NOT NULL,
        created_at timestamptz NOT NULL,
        entered_at timestamptz NOT NULL,
        closed_at timestamptz,
        filed_from text COLLATE "C" REFERENCES cards,
        filed_by uuid,
        request_id text,
        course jsonb NOT NULL,
        open_questions integer NOT NULL,
        family_rounds integer NOT NULL,
        pull_request jsonb,
        shipment jsonb,
        receipts jsonb NOT NULL,
        approvals jsonb NOT NULL,
        worktrees jsonb NOT NULL,
        drawn_in text NOT NULL,
        queue_order text COLLATE "C" NOT NULL,
        unmerged boolean NOT NULL,
        finished_head text,
        rollup jsonb,
        wip_class text,
        wip_place text,
        waiting_reason text,
        waiting_message text,
        parked_for text,
        needs text,
        spending jsonb NOT NULL,
        actions text[] NOT NULL,
        look_again_at timestamptz
      );
      CREATE UNIQUE INDEX ON cards (project, request_id) WHERE request_id IS NOT NULL;
      CREATE INDEX ON cards (project, column_slug, rank);
      CREATE INDEX ON cards (project, drawn_in, rank, key) WHERE NOT archived;
      CREATE INDEX ON cards (project, number) WHERE archived;
      CREATE INDEX ON cards (parent) WHERE parent IS NOT NULL;
      CREATE INDEX ON cards (filed_from) WHERE filed_from IS NOT NULL;
      CREATE INDEX ON cards USING gin (dependencies) WHERE dependencies <> '{}';
      CREATE INDEX ON cards (project) WHERE wip_place IS NOT NULL;
      CREATE INDEX ON cards (project, waiting_reason, queue_order)
        WHERE waiting_reason IN ('wip_stories', 'wip_epics');
      CREATE INDEX ON cards (look_again_at) WHERE look_again_at IS NOT NULL;

      CREATE TABLE card_words (
        card text COLLATE "C" PRIMARY KEY REFERENCES cards,
        words tsvector NOT NULL
      );
      CREATE INDEX ON card_words USING gin (words);

      CREATE TABLE rounds (
        id uuid PRIMARY KEY,
        project text COLLATE "C" NOT NULL,
        card text COLLATE "C" NOT NULL REFERENCES cards,
        number integer NOT NULL,
        stint integer NOT NULL,
        agent text NOT NULL,
        program text NOT NULL,
        kind text NOT NULL,
        cause text NOT NULL,
        phase text NOT NULL,
        branch text,
        commit text,
        verdict text,
        summary text NOT NULL,
        heard integer NOT NULL,
        waits_for_resource boolean NOT NULL,
        limited_until timestamptz,
        asked_at timestamptz,
        settled boolean NOT NULL,
        runner text,
        session text,
        usage jsonb,
        started_at timestamptz,
        ended_at timestamptz,
        UNIQUE (card, number)
      );
      CREATE INDEX ON rounds (project) WHERE NOT settled;

      CREATE TABLE history (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        card text COLLATE "C" NOT NULL REFERENCES cards,
        author jsonb NOT NULL,
        kind text NOT NULL,
        text text NOT NULL,
        move jsonb,
        message integer,
        reply jsonb,
        request_id text,
        time timestamptz NOT NULL
      );
      CREATE INDEX ON history (card, id);

      CREATE TABLE questions (
        card text COLLATE "C" NOT NULL REFERENCES cards,
        id text NOT NULL,
        round uuid,
        kind text NOT NULL,
        author jsonb NOT NULL,
        text text NOT NULL,
        options text[] NOT NULL,
        answer text,
        allowed boolean,
        answered_by jsonb,
        withdrawn boolean NOT NULL,
        created_at timestamptz NOT NULL,
        PRIMARY KEY (card, id)
      );

      CREATE TABLE spending (
        project text COLLATE "C" NOT NULL REFERENCES projects,
        day date NOT NULL,
        tokens float8 NOT NULL,
        cost_usd numeric NOT NULL,
        rounds integer NOT NULL,
        rounds_of_unknown_cost integer NOT NULL,
        PRIMARY KEY (project, day)
      );`,
  },
  eventsMigration,
  parkedMigration,
  countsMigration,
  insightsMigration,
  wordsMigration,
  needsMigration,
  recountMigration,
  forkPointsMigration,
  conventionsMigration,
  removalMigration,
  marksMigration,
  limitsMigration,
  environmentMigration,
  refusedHostsMigration,
  { name: 'SignInProblem1798772400000', sql: 'ALTER TABLE rounds ADD sign_in_problem text' },
];
