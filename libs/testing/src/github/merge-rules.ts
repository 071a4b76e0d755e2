import { ApiError } from './api-error.js';
import type { MergeRequest, Pull, RepositoryState } from './repository-state.js';

/**
 * Keeps the latest item for each key: a job that ran again, or a context that reported again,
 * counts once.
 */
const latest = <T>(list: T[], key: (item: T) => string) => [
  ...new Map(list.map((item) => [key(item), item])).values(),
];

export const checkRunsOf = (repository: RepositoryState, sha: string) =>
  latest(
    repository.checkRuns.filter((run) => run.sha === sha),
    (run) => `${run.suite} ${run.name}`,
  );

export const statusesOf = (repository: RepositoryState, sha: string) =>
  latest(
    repository.statuses.filter((status) => status.sha === sha),
    (status) => status.context,
  );

/** Says which rule of branch protection forbids the merge, if one does. */
export function brokenRule(repository: RepositoryState, pull: Pull) {
  const rules = repository.protections.get(pull.base);
  if (!rules) return undefined;
  const passed = [
    ...checkRunsOf(repository, pull.headSha)
      .filter(({ conclusion }) => ['success', 'neutral', 'skipped'].includes(conclusion ?? ''))
      .map(({ name }) => name),
    ...statusesOf(repository, pull.headSha)
      .filter(({ state }) => state === 'success')
      .map(({ context }) => context),
  ];
  const missing = rules.checks.find((name) => !passed.includes(name));
  if (missing) return `Required status check "${missing}" is expected.`;
  const approvals = latest(pull.reviews, (review) => review.author).filter(
    ({ state }) => state === 'APPROVED',
  );
  if (approvals.length < rules.approvals) {
    return `At least ${rules.approvals} approving review is required by reviewers with write access.`;
  }
  if (rules.strict && !repository.bare.contains(pull.headSha, repository.tipOf(pull.base))) {
    return 'Head branch is not up to date with the base branch.';
  }
  return undefined;
}

export function assertMergeable(
  repository: RepositoryState,
  pull: Pull,
  { sha = pull.headSha, merge_method: method = 'merge' }: MergeRequest,
) {
  if (pull.state !== 'open') throw new ApiError(405, 'Pull Request is not mergeable');
  if (sha !== pull.headSha) {
    throw new ApiError(409, 'Head branch was modified. Review and try the merge again.');
  }
  if (pull.draft) throw new ApiError(405, 'Pull Request is still a draft');
  if (!repository.settings.methods.includes(method)) {
    throw new ApiError(405, `The ${method} method is not allowed on this repository.`);
  }
  const reason = brokenRule(repository, pull);
  if (reason) throw new ApiError(405, reason);
}
