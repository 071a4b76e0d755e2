import { Check, type PullRequest } from '#contracts/release/v1/pull_request';
import { Shipment } from '#contracts/release/v1/shipment';
import type { CheckEntity } from '../checks/check.entity.js';
import { checkMessage } from '../checks/check-runs.js';
import { checkProblem, checkWithProblem } from '../checks/command-checks.js';
import type { CardWork } from './card-work.js';
import type { PullRequestEntity } from './pull-request.entity.js';

const MOST_CHECKS = 20;

export function problemOf({ pull, checks }: Pick<CardWork, 'pull' | 'checks'>): string | undefined {
  return (
    pull.blockingProblem ??
    checkProblem({ pull, checks }) ??
    pull.baseCheck?.problem ??
    pull.mergeProblem ??
    pull.notice ??
    undefined
  );
}

/** `checks` must be sorted with the latest first. */
export function pullRequestMessage(pull: PullRequestEntity, checks: CheckEntity[]): PullRequest {
  const own = checks.map(checkMessage);
  const unjudged = checkWithProblem({ pull, checks }) ?? pull.baseCheck?.check;
  const forges = pull.forgeChecks.map((check) =>
    Check.create({ ...check, id: '', commit: pull.head, forgeCanRerun: check.canRerun }),
  );
  return {
    ...pull,
    problem: problemOf({ pull, checks }),
    hostRefused: !pull.blockingProblem && !!unjudged?.hostRefused,
    baseCheck: pull.baseCheck ?? undefined,
    recheckProblem: pull.recheckProblem ?? undefined,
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

/** Releases ship only the project's base branch, so a backport has nothing to wait for. */
export function backportShipment({
  project,
  card,
  branch,
  baseBranch,
}: PullRequestEntity): Shipment {
  const message = `It has merged into ${baseBranch}, which the project's releases do not ship.`;
  const version = baseBranch;
  return Shipment.create({ project, card, branch, version, state: 'released', message });
}
