import { Check, type PullRequest } from '#contracts/release/v1/pull_request';
import type { CheckRow } from '../checks/check.entity.js';
import { checkProblem } from '../checks/check.rules.js';
import type { PullRequestRow } from './pull-request.entity.js';
import type { Work } from './work.js';

const MOST_CHECKS = 20;

export function problemOf({ pull, checks }: Pick<Work, 'pull' | 'checks'>): string | undefined {
  return (
    pull.obstacle ?? checkProblem({ pull, checks }) ?? pull.refusal ?? pull.notice ?? undefined
  );
}

/** `checks` are the latest first. */
export function pullRequestMessage(pull: PullRequestRow, checks: CheckRow[]): PullRequest {
  const own = checks.map((check) => ({
    ...check,
    name: check.command,
    startTime: check.startTime ?? undefined,
    endTime: check.endTime ?? undefined,
  }));
  const forges = pull.forgeChecks.map((check) =>
    Check.create({ ...check, id: '', commit: pull.head }),
  );
  return {
    ...pull,
    problem: problemOf({ pull, checks }),
    notice: pull.notice ?? undefined,
    url: pull.forgePull?.url,
    remadeFrom: pull.remadeFrom ?? undefined,
    changesRequested: pull.changesRequested ?? undefined,
    mergedCommit: pull.mergedCommit ?? undefined,
    replacedBy: pull.replacedBy ?? undefined,
    checks: [
      ...forges.filter(({ state }) => state === 'failed'),
      ...own.filter(({ commit }) => commit === pull.head),
      ...forges.filter(({ state }) => state === 'queued' || state === 'running'),
      ...forges.filter(({ state }) => state === 'passed'),
      ...own.filter(({ commit }) => commit !== pull.head),
    ].slice(0, MOST_CHECKS),
  };
}
