import type { PullRequest } from '#contracts/release/v1/pull_request';
import type { CheckRow } from '../checks/check.entity.js';
import { checkProblem } from '../checks/check.rules.js';
import type { PullRequestRow } from './pull-request.entity.js';

const MOST_CHECKS = 20;

/** `checks` are the latest first. */
export function pullRequestMessage(pull: PullRequestRow, checks: CheckRow[]): PullRequest {
  return {
    ...pull,
    problem: pull.obstacle ?? checkProblem({ pull, checks }) ?? pull.refusal ?? undefined,
    mergedCommit: pull.mergedCommit ?? undefined,
    replacedBy: pull.replacedBy ?? undefined,
    checks: checks.slice(0, MOST_CHECKS).map((check) => ({
      ...check,
      name: check.command,
      startTime: check.startTime ?? undefined,
      endTime: check.endTime ?? undefined,
    })),
  };
}
