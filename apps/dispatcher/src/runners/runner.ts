import type { EntityManager } from 'typeorm';
import { Advertisement } from '#contracts/dispatcher/v1/runner';
import type { Job } from '#contracts/dispatcher/v1/job';
import { queryPrepared } from '#database';
import type { JobKind } from '../jobs/job.entity.js';

export interface Runner {
  id: string;
  name: string;
  /** The projects that the runner may serve. Empty means all. */
  projects: string[];
  advertisement: Advertisement;
}

/** A release's commands run in the slots of checks. */
export const slotOf = (kind: JobKind) => (kind === 'deploy' ? 'check' : kind);

/** How many jobs a runner holds in the slots of a kind. */
export type Load = (runner: Runner, kind: JobKind) => number;

/** The connected runners of all replicas, or only the one with this id. */
export async function connectedRunners(manager: EntityManager, id?: string): Promise<Runner[]> {
  const rows = await manager.query<(Omit<Runner, 'advertisement'> & { advertisement: Buffer })[]>(
    `SELECT id, name, projects, advertisement FROM runner
      WHERE link IS NOT NULL AND ($1::text IS NULL OR id = $1) ORDER BY id`,
    [id],
  );
  return rows.map((row) => ({ ...row, advertisement: Advertisement.decode(row.advertisement) }));
}

export async function readLoad(manager: EntityManager): Promise<Load> {
  const rows = await queryPrepared<{ runner: string } & Record<JobKind, number>>(
    manager,
    `SELECT runner,
            count(*) FILTER (WHERE kind = 'round')::int AS round,
            count(*) FILTER (WHERE kind IN ('check', 'deploy'))::int AS check,
            count(*) FILTER (WHERE kind = 'demo')::int AS demo,
            count(*) FILTER (WHERE kind = 'cleanup')::int AS cleanup
       FROM job WHERE state = 'running' GROUP BY runner`,
  );
  const held = new Map(rows.map((row) => [row.runner, row]));
  return ({ id }, kind) => held.get(id)?.[slotOf(kind)] ?? 0;
}

export const offerOf = ({ round }: Job, { advertisement }: Runner) =>
  advertisement.programs.find(({ name }) => name === round?.program);

/** The account that a round would use on a runner. A runner that names no account has its own. */
export function accountOf(job: Job, runner: Runner): string {
  const offer = offerOf(job, runner);
  return offer ? `${offer.name} ${offer.account ?? runner.id}` : '';
}
