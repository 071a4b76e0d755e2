import { randomUUID } from 'node:crypto';
import { assertMergeable } from '../merge-rules.js';
import { found, ApiError } from '../api-error.js';
import type { Call, Route } from '../api.js';
import type { MergeJob, MergeRequest, Pull } from '../repository-state.js';
import type { GitHubRepository } from '../repository.js';

const ROUTE = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';

const result = (status: string, message: string, details = {}) => ({
  status,
  details: { message, ...details },
});
const merged = (sha: string) => result('merged', 'Pull request was merged.', { sha });
const enqueued = () => result('enqueued', 'Pull request is in the merge queue.');

function start({ repository, pull_number, body, grant, reply }: Call<MergeRequest>) {
  found(repository.settings.asyncMerge);
  const pull = repository.pull(pull_number);
  if (pull.mergeCommit) return merged(pull.mergeCommit);
  if (pull.queued) return enqueued();
  if (pull.state !== 'open' || pull.draft) {
    reply(400);
    return result('failed', 'Pull request is closed or still a draft.');
  }
  if (pull.job?.result.status === 'pending') {
    reply(409);
    return pull.job.result;
  }
  const request = { sha: pull.headSha, ...body };
  const uuid = randomUUID();
  pull.job = {
    ...{ uuid, request, by: grant.login, reads: 0 },
    result: result('pending', 'Merge request is in progress.', {
      uuid,
      merge_method: request.merge_method ?? 'default',
      merge_action: request.merge_action ?? 'default',
      expected_head_sha: request.sha,
    }),
  };
  reply(202);
  return pull.job.result;
}

/** The merge is made when its result is read for the second time, so every client sees it pending. */
function poll({ repository, pull_number, uuid }: Call) {
  const pull = repository.pull(pull_number);
  const job = found(pull.job?.uuid === uuid && pull.job);
  if (++job.reads === 2) job.result = finish(repository, pull, job);
  return job.result;
}

function finish(repository: GitHubRepository, pull: Pull, { request, by }: MergeJob) {
  try {
    const queue =
      repository.protections.get(pull.base)?.queue && request.merge_action !== 'direct_merge';
    if (!queue) return merged(repository.mergePull(pull, request, by));
    assertMergeable(repository, pull, request);
    pull.queued = true;
    return enqueued();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return result('failed', error.message);
  }
}

export const asyncMergeRoutes: Route[] = [
  [`PUT ${ROUTE}`, 'contents=write', start],
  [`GET ${ROUTE}/{uuid}`, 'contents=write', poll],
];
