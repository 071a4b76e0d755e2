import type { Migration } from '#database';

export const migrations: Migration[] = [
  {
    name: 'Verdicts1798690000000',
    sql: `
      CREATE TABLE scorecards (
        project text NOT NULL,
        agent text NOT NULL,
        rounds integer NOT NULL DEFAULT 0,
        judged_cards integer NOT NULL DEFAULT 0,
        first_time_passes integer NOT NULL DEFAULT 0,
        rejections_received integer NOT NULL DEFAULT 0,
        approvals_given integer NOT NULL DEFAULT 0,
        rejections_given integer NOT NULL DEFAULT 0,
        overturned_approvals integer NOT NULL DEFAULT 0,
        cost_usd double precision NOT NULL DEFAULT 0,
        rounds_of_unknown_cost integer NOT NULL DEFAULT 0,
        PRIMARY KEY (project, agent)
      );`,
  },
];
