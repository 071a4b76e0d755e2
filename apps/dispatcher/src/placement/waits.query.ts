import type { EntityManager } from 'typeorm';
import type { JobWait } from '#contracts/dispatcher/v1/queue';
import { connectedRunners, readLoad } from '../runners/runner.query.js';
import { placedCandidates } from './candidate.query.js';
import { judge } from './rules.js';
import { isWait, queued } from './rules/rule.js';

/** Asks the rules that place jobs why these have not started, in three queries for any number. */
export async function explainWaits(
  manager: EntityManager,
  project: string,
  ids: string[],
): Promise<JobWait[]> {
  const jobs = await placedCandidates(manager, project, ids);
  if (jobs.length === 0) return [];
  const [runners, load] = await Promise.all([connectedRunners(manager), readLoad(manager)]);
  return jobs.map((job) => {
    const verdict = judge(job, runners, load);
    const wait = isWait(verdict) ? verdict : queued(job, 'a runner is free and about to take it');
    return { job: job.id, place: job.place ?? 0, ...wait };
  });
}
