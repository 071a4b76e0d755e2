import type { EntityManager } from 'typeorm';
import { Job } from '#contracts/dispatcher/v1/job';
import type { JobKind } from '../jobs/job.entity.js';

/** A queued job, with all that the rules need to know of the jobs around it. */
export interface Candidate extends Job {
  kind: JobKind;
  lane: string;
  traceparent: string;
  /** Null until the board has told of the project. */
  maxRounds: number | null;
  runningRounds: number;
  worktreeBusy: boolean;
  /** The card whose job holds the exclusive resource. */
  resourceHolder: string | null;
  requiredRunnerName: string | null;
  /** The accounts that are at their usage limit, each with its reset in epoch milliseconds. */
  resets: Record<string, number> | null;
  drainedRunners: string[];
  /** In the project's queue. Counted only for a sentence that somebody will read. */
  place?: number;
}

type Facts = Omit<Candidate, keyof Job>;

const WORKTREE_BUSY = `EXISTS (
  SELECT FROM job AS other
   WHERE other.state = 'running' AND other.worktree = job.worktree AND other.project = job.project)`;

const FACTS = `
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

/** The next so many jobs of each lane, in the order in which they should start. */
export function laneHeads(db: EntityManager, lanes: string[], most: number, passedOver: string[]) {
  return select(
    db,
    `SELECT ${FACTS} FROM unnest($1::text[]) AS lanes (lane), LATERAL (
       SELECT *, row_number() OVER (ORDER BY resource_turn, sort_key, arrival) AS turn FROM job
        WHERE state = 'queued' AND job.lane = lanes.lane AND id <> ALL($2::text[]) AND NOT ${WORKTREE_BUSY}
        ORDER BY resource_turn, sort_key, arrival LIMIT ${most}) AS job
      WHERE turn = 1 OR exclusive IS NULL ORDER BY sort_key, arrival`,
    [lanes, passedOver],
  );
}

/** Of the jobs that have waited for a resource, the oldest of each lane, and the oldest first. */
export function resourceWaiters(manager: EntityManager, resource: string) {
  return select(
    manager,
    `SELECT ${FACTS} FROM (
       SELECT DISTINCT ON (lane) * FROM job
        WHERE state = 'queued' AND exclusive = $1 AND resource_turn IS NOT NULL
          AND NOT ${WORKTREE_BUSY}
        ORDER BY lane, resource_turn) AS job
      ORDER BY resource_turn`,
    [resource],
  );
}

/** One queued round of each lane. The others have the same runners to choose from. */
export function roundOfEachLane(manager: EntityManager) {
  return select(
    manager,
    `SELECT ${FACTS} FROM (
       SELECT DISTINCT ON (lane) * FROM job WHERE state = 'queued' AND kind = 'round') AS job`,
    [],
  );
}

export function candidates(manager: EntityManager, ids: string[]) {
  return select(
    manager,
    `SELECT ${FACTS} FROM unnest($1::text[]) AS ids (id),
       LATERAL (SELECT * FROM job WHERE job.id = ids.id LIMIT 1) AS job`,
    [ids],
  );
}

/** Those of these jobs that are queued, each with its place. The queue is read only up to the last. */
export function placedCandidates(manager: EntityManager, project: string, ids: string[]) {
  return select(
    manager,
    `WITH asked AS MATERIALIZED (
       SELECT * FROM job WHERE id = ANY($2) AND state = 'queued' AND project = $1)
     SELECT ${FACTS}, place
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
  type Row = Facts & { spec: Buffer; lastRunner: string | null };
  const rows = await manager.query<Row[]>(sql, values);
  return rows.map(({ spec, lastRunner, ...facts }): Candidate => ({
    ...Job.decode(spec),
    ...facts,
    // An earlier attempt has left its checkout and its conversation there.
    ...(lastRunner && { preferredRunner: lastRunner }),
  }));
}
