import type { EntityManager } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import { queryPrepared, textList } from '#database';
import type { JobKind } from '../jobs/job.entity.js';

/** A queued job, with all that the rules need to know of the jobs around it. */
export interface Candidate extends Job {
  kind: JobKind;
  lane: string;
  traceparent: string;
  /** Null until the project's settings have arrived from the board. */
  maxRounds: number | null;
  runningRounds: number;
  worktreeBusy: boolean;
  /** The card whose job holds the exclusive resource. */
  resourceHolder: string | null;
  requiredRunnerName: string | null;
  /** The accounts that are at their usage limit, each with its reset in epoch milliseconds. */
  resets: Record<string, number> | null;
  drainedRunners: string[];
  /** The job's place in its project's queue. It is counted only when a wait is explained. */
  place?: number;
}

type Context = Omit<Candidate, keyof Job>;

const WORKTREE_BUSY = `EXISTS (
  SELECT FROM job AS other
   WHERE other.state = 'running' AND other.worktree = job.worktree AND other.project = job.project)`;

const CONTEXT = `
  job.spec, job.kind, job.lane, job.traceparent, ${WORKTREE_BUSY} AS "worktreeBusy",
  (SELECT max_rounds::float8 FROM project WHERE key = job.project) AS "maxRounds",
  (SELECT count(*)::int FROM job AS other
    WHERE other.state = 'running' AND other.project = job.project AND other.kind = 'round'
  ) AS "runningRounds",
  (SELECT card FROM job AS other
    WHERE other.state = 'running' AND other.exclusive = job.exclusive) AS "resourceHolder",
  ARRAY(SELECT runner FROM standing WHERE draining) AS "drainedRunners",
  (SELECT jsonb_object_agg(account, floor(extract(epoch FROM reset_time) * 1000))
     FROM usage_limit WHERE reset_time > now()) AS resets,
  job.runner AS "lastRunner",
  (SELECT name FROM runner WHERE id = job.required_runner) AS "requiredRunnerName"`;

/** The first `most` jobs of each lane, in the order in which they should start. */
export function laneHeads(db: EntityManager, lanes: string[], most: number, skipped: string[]) {
  return select(
    db,
    `SELECT ${CONTEXT} FROM unnest(${textList('$1')}) AS lanes (lane), LATERAL (
       SELECT *, row_number() OVER (ORDER BY resource_turn, sort_key, arrival) AS turn FROM job
        WHERE state = 'queued' AND job.lane = lanes.lane AND id <> ALL(${textList('$2')}) AND NOT ${WORKTREE_BUSY}
        ORDER BY resource_turn, sort_key, arrival LIMIT ${most}) AS job
      WHERE turn = 1 OR exclusive IS NULL ORDER BY sort_key, arrival`,
    [lanes, skipped],
  );
}

/** Each lane's longest waiter for an exclusive resource, the longest first. */
export function resourceWaiters(manager: EntityManager, resource: string) {
  return select(
    manager,
    `SELECT ${CONTEXT} FROM (
       SELECT DISTINCT ON (lane) * FROM job
        WHERE state = 'queued' AND exclusive = $1 AND resource_turn IS NOT NULL
          AND NOT ${WORKTREE_BUSY}
        ORDER BY lane, resource_turn) AS job
      ORDER BY resource_turn`,
    [resource],
  );
}

/** One queued round from each lane. All rounds of a lane fit the same runners. */
export function roundOfEachLane(manager: EntityManager) {
  return select(
    manager,
    `SELECT ${CONTEXT} FROM (
       SELECT DISTINCT ON (lane) * FROM job WHERE state = 'queued' AND kind = 'round') AS job`,
    [],
  );
}

export function candidates(manager: EntityManager, ids: string[]) {
  return select(
    manager,
    `SELECT ${CONTEXT} FROM unnest(${textList('$1')}) AS ids (id),
       LATERAL (SELECT * FROM job WHERE job.id = ids.id LIMIT 1) AS job`,
    [ids],
  );
}

/** The given jobs that are still queued, with their places. The queue is read only up to the last. */
export function candidatesWithPlace(manager: EntityManager, project: string, ids: string[]) {
  return select(
    manager,
    `WITH asked AS MATERIALIZED (
       SELECT * FROM job WHERE id = ANY($2) AND state = 'queued' AND project = $1)
     SELECT ${CONTEXT}, place
       FROM (SELECT kind, max(sort_key) AS sort_key FROM asked GROUP BY kind) AS last,
            LATERAL (SELECT id, row_number() OVER (ORDER BY sort_key, arrival)::int AS place FROM job
                      WHERE state = 'queued' AND project = $1 AND kind = last.kind
                        AND sort_key <= last.sort_key) AS queue
       JOIN asked AS job USING (id)
      ORDER BY job.kind, place`,
    [project, ids],
  );
}

async function select(manager: EntityManager, sql: string, values: unknown[]) {
  type Selected = Context & { spec: Buffer; lastRunner: string | null };
  const rows = await queryPrepared<Selected>(manager, sql, values);
  return rows.map(({ spec, lastRunner, ...context }): Candidate => ({
    ...Job.decode(spec),
    ...context,
    // A retry prefers the runner that has the earlier attempt's checkout and conversation.
    ...(lastRunner && { preferredRunner: lastRunner }),
  }));
}
