import { randomUUID } from 'node:crypto';
import { assertMergeable, merge } from './merging.js';
import { found, Refused } from './refusal.js';

const ROUTE = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';

const result = (status: string, message: string, details = {}) => ({
  status,
  details: { message, ...details },
});
const merged = (sha: string) => result('merged', 'Pull request was merged.', { sha });
const enqueued = () => result('enqueued', 'Pull request is in the merge queue.');

function start({ repository, pull_number, body, grant, reply }) {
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

/** The work is done when its result is read for the second time, so every client sees it pending. */
function poll({ repository, pull_number, uuid }) {
  const pull = repository.pull(pull_number);
  const job = found(pull.job?.uuid === uuid && pull.job);
  if (++job.reads === 2) job.result = work(repository, pull, job);
  return job.result;
}

function work(repository, pull, { request, by }) {
  try {
    const queue =
      repository.protections.get(pull.base)?.queue && request.merge_action !== 'direct_merge';
    if (!queue) return merged(merge(repository, pull, request, by));
    assertMergeable(repository, pull, request);
    pull.queued = true;
    return enqueued();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return result('failed', error.message);
  }
}

export const asyncMergeRoutes = [
  [`PUT ${ROUTE}`, 'contents=write', start],
  [`GET ${ROUTE}/{uuid}`, 'contents=write', poll],
];
