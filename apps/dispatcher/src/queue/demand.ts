import type { EntityManager } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import type { JobKind } from '../jobs/job.entity.js';

/** A group of jobs with the same requirements and the same reason to wait. */
export interface Demand {
  tags: string[];
  kind: JobKind;
  /** Null for running jobs. */
  waitsFor: string | null;
  jobs: number;
  oldestSeconds: number;
}

/**
 * A job waits for a `runner` if one more runner that fits would start it. Each lane is counted
 * against its project's whole free limit, so that jobs which no pool can run do not hide the jobs
 * behind them.
 */
const DEMAND = `
  WITH running AS (SELECT * FROM job WHERE state = 'running'),
  room AS (
    SELECT key AS project, max_rounds - count(running.id) AS rounds
      FROM project LEFT JOIN running ON running.project = key AND kind = 'round' GROUP BY key),
  queued AS (
    SELECT id, lane, project, kind, exclusive, queue_time, sort_key, arrival, CASE
        WHEN required_runner IS NOT NULL THEN 'own_runner'
        WHEN limited_until > now() THEN 'usage_limit'
        WHEN sign_in_problem IS NOT NULL THEN 'sign_in'
        WHEN exclusive IN (SELECT exclusive FROM running) THEN 'resource'
        WHEN worktree IS NOT NULL AND (project, worktree) IN
          (SELECT project, worktree FROM running WHERE worktree IS NOT NULL) THEN 'worktree'
      END AS blocker
      FROM job WHERE state = 'queued'),
  classified AS (
    SELECT id, lane, kind, queue_time, CASE
        WHEN blocker IS NOT NULL THEN blocker
        WHEN exclusive IS NOT NULL AND row_number() OVER line > 1 THEN 'resource'
        WHEN kind = 'round' AND row_number() OVER line > coalesce(rounds, 0) THEN 'project_limit'
        ELSE 'runner'
      END AS waits_for
      FROM queued LEFT JOIN room USING (project)
    WINDOW line AS (PARTITION BY lane, blocker ORDER BY sort_key, arrival)
    UNION ALL SELECT id, lane, kind, queue_time, NULL FROM running)
  SELECT spec, grouped.kind, waits_for AS "waitsFor", jobs,
         greatest(extract(epoch FROM now() - oldest), 0)::float8 AS "oldestSeconds"
    FROM (SELECT min(id) AS id, kind, waits_for, count(*)::int AS jobs, min(queue_time) AS oldest
            FROM classified GROUP BY lane, kind, waits_for) AS grouped
    JOIN job USING (id) ORDER BY jobs DESC, lane`;

/** All jobs that have not ended, the largest groups first. */
export async function readDemand(manager: EntityManager): Promise<Demand[]> {
  const rows = await manager.query<(Omit<Demand, 'tags'> & { spec: Buffer })[]>(DEMAND);
  return rows.map(({ spec, ...group }) => ({
    ...group,
    tags: Job.decode(spec).tags.map(({ name }) => name),
  }));
}
