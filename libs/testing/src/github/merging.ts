import { Refused } from './refusal.js';

/** The latest of each: a job that ran again, or a context that reported again, counts once. */
const latest = (list, key) => [...new Map(list.map((item) => [key(item), item])).values()];

export const checkRunsOf = (repository, sha: string) =>
  latest(
    repository.checkRuns.filter((run) => run.sha === sha),
    (run) => `${run.suite} ${run.name}`,
  );

export const statusesOf = (repository, sha: string) =>
  latest(
    repository.statuses.filter((status) => status.sha === sha),
    (status) => status.context,
  );

/** What branch protection has against merging, if anything. */
export function objection(repository, pull) {
  const rules = repository.protections.get(pull.base);
  if (!rules) return undefined;
  const passed = [
    ...checkRunsOf(repository, pull.headSha)
      .filter(({ conclusion }) => ['success', 'neutral', 'skipped'].includes(conclusion))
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
  if (rules.strict && !repository.bare.contains(pull.headSha, repository.branches.get(pull.base))) {
    return 'Head branch is not up to date with the base branch.';
  }
}

export function assertMergeable(
  repository,
  pull,
  { sha = pull.headSha, merge_method: method = 'merge' },
) {
  if (pull.state !== 'open') throw new Refused(405, 'Pull Request is not mergeable');
  if (sha !== pull.headSha) {
    throw new Refused(409, 'Head branch was modified. Review and try the merge again.');
  }
  if (pull.draft) throw new Refused(405, 'Pull Request is still a draft');
  if (!repository.settings.methods.includes(method)) {
    throw new Refused(405, `The ${method} method is not allowed on this repository.`);
  }
  const reason = objection(repository, pull);
  if (reason) throw new Refused(405, reason);
}

/** Merges for real, and returns the base's new commit. */
export function merge(repository, pull, request, by: string) {
  const { bare } = repository;
  const { merge_method: method = 'merge', commit_title: title, commit_message: body } = request;
  assertMergeable(repository, pull, request);
  if (repository.protections.get(pull.base)?.queue && !request.fromQueue) {
    throw new Refused(405, 'Changes must be made through the merge queue');
  }
  const base = repository.branches.get(pull.base);
  const tree = bare.mergedTree(base, pull.headSha);
  if (!tree) throw new Refused(405, 'Pull Request is not mergeable');
  const message = `${title ?? `${pull.title} (#${pull.number})`}\n\n${body ?? ''}`;
  const commit =
    method === 'rebase'
      ? bare.rebase(pull.headSha, base)
      : bare.commitTree(tree, method === 'merge' ? [base, pull.headSha] : [base], message);
  if (!commit) throw new Refused(405, "This branch can't be rebased");
  const merged = { mergeCommit: commit, mergedBy: by, mergedAt: new Date().toISOString() };
  repository.change(pull, 'closed', { ...merged, state: 'closed', queued: false, baseSha: base });
  repository.setBranch(pull.base, commit);
  return commit;
}
