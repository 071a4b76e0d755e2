import { type Card, isLive, lastWorkRound, type WorkflowState } from './card.js';
import { codeColumn, has, isPast } from './columns.js';
import type { Waiting } from './decision.js';
import {
  columnHere,
  isAutoMergeColumn,
  type PullRequestFacts,
  type ShipmentFacts,
  type Situation,
} from './situation.js';

/** The last commit that a round pushed to the card's present branch. */
export function pushedCommit({ rounds, state }: Card): string | undefined {
  const pushed = rounds.findLast(
    ({ kind, branch, commit }) => kind === 'work' && branch === state.branch && commit,
  );
  return pushed?.commit ?? undefined;
}

/** Whether the release service has yet to see the card's latest recheck. */
export function awaitsRecheck(
  { recheck }: WorkflowState,
  { state, seenRechecks = 0 }: { state: string; seenRechecks?: number },
): boolean {
  return state !== 'merged' && seenRechecks < (recheck?.number ?? 0);
}

/** The pull request of the card's present branch. A result from before a recheck does not count. */
export function pullRequestOf({ card, facts }: Situation): PullRequestFacts | undefined {
  const { pullRequest } = facts;
  if (!pullRequest || pullRequest.branch !== card.state.branch) return undefined;
  if (!awaitsRecheck(card.state, pullRequest)) return pullRequest;
  return { ...pullRequest, checks: 'pending', base: undefined, problem: undefined };
}

export function problemOf({ problem, hostRefused }: PullRequestFacts): Waiting | undefined {
  return problem ? { reason: hostRefused ? 'host_refused' : 'forge', message: problem } : undefined;
}

/** The pull request of an archived card is closed, but its work is as unmerged as it was. */
export function isUnmerged(situation: Situation): boolean {
  const state = pullRequestOf(situation)?.state;
  if (!state) return pushedCommit(situation.card) !== undefined;
  return state !== 'merged';
}

/** Whether checks may run: the last work round finished, or somebody moved the card on anyway. */
export function isReady(situation: Situation): boolean {
  const { workflow, card } = situation;
  const last = lastWorkRound(card);
  if (!last || card.rounds.some(({ kind, settled }) => kind === 'work' && !settled)) return false;
  if (last.branch !== card.state.branch) return false;
  if (last.phase === 'finished') return true;
  const movedOn = last.visit !== card.state.visit;
  return movedOn && isPast(workflow, columnHere(situation), codeColumn(workflow));
}

/** Whether the last work round was stopped, failed or ended without an outcome. */
export function isUnfinished({ card }: Situation): boolean {
  const last = lastWorkRound(card);
  return !!last && !isLive(last) && last.phase !== 'finished';
}

/** The head on which another card may be stacked. */
export function finishedHeadOf(situation: Situation): string | undefined {
  return isUnfinished(situation) ? undefined : readyPullRequest(situation)?.head;
}

/** The open pull request, once the work is ready and the forge's facts have caught up with it. */
export function readyPullRequest(situation: Situation): PullRequestFacts | undefined {
  const pullRequest = pullRequestOf(situation);
  const current =
    pullRequest?.state === 'open' && pullRequest.seenCommit === pushedCommit(situation.card);
  const { formerBase } = situation.card.state;
  if (formerBase && pullRequest?.baseBranch === formerBase) return undefined;
  return current && isReady(situation) ? pullRequest : undefined;
}

export const isRed = ({ checks, conflict }: PullRequestFacts) => checks === 'failed' || conflict;

export function whyRed({ conflict, base, baseBranch }: PullRequestFacts): string {
  if (conflict) return 'The work conflicts with the base branch';
  return base === 'failed' ? `The check fails on ${baseBranch} itself` : 'The checks have failed';
}

/** Why the card is not green, or nothing if it is. A card with no commits is green. */
export function notGreen(situation: Situation): Waiting | undefined {
  if (!isUnmerged(situation)) return undefined;
  if (situation.card.rounds.some(({ kind, settled }) => kind === 'work' && !settled)) {
    return { reason: 'stopping', message: 'Waiting for the last round to end on its runner.' };
  }
  if (!isReady(situation)) {
    const message = 'The work is not finished; move the card back for an agent to finish it.';
    return { reason: 'unfinished', message };
  }
  const pullRequest = readyPullRequest(situation);
  if (pullRequest && isRed(pullRequest)) {
    const message = `${whyRed(pullRequest)}; push a fix, or send the card back to an agent.`;
    return { reason: 'red', message };
  }
  if (pullRequest && pullRequest.checks !== 'pending') return undefined;
  const known = pullRequestOf(situation);
  const problem = known && problemOf(known);
  if (problem) return problem;
  if (pullRequest) {
    return {
      reason: 'checks',
      message: 'Waiting for the checks; the card goes on when they pass.',
    };
  }
  const change = situation.card.state.formerBase ? 'the new base branch' : 'the last commit';
  return { reason: 'forge', message: `Waiting for the release service to see ${change}.` };
}

/**
 * A done card loses its worktree. In an auto-merge column it keeps it until the work has merged.
 */
export function needsWorktree(situation: Situation): boolean {
  const here = columnHere(situation);
  if (situation.card.archived) return false;
  return !has(here, 'done') || (isAutoMergeColumn(situation, here) && isUnmerged(situation));
}

/** The release status of a done card's merged work. */
export function shipmentOf(situation: Situation): ShipmentFacts | undefined {
  const { card, facts } = situation;
  const current = facts.shipment?.branch === card.state.branch;
  return current && has(columnHere(situation), 'done') ? facts.shipment : undefined;
}

/** The agent that judges a release. Only the one card chosen for that round returns it. */
export function releaseJudgeOf(situation: Situation): string | undefined {
  const asked = shipmentOf(situation)?.needs === 'agent';
  return asked ? situation.workflow.releaseJudge : undefined;
}
