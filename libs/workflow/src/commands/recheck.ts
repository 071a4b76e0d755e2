import { isLive, type Round, type WorkflowState } from '../model/card.js';
import type { Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { isReady, isUnmerged, pullRequestOf, pushedCommit } from '../model/work.js';

/** The refusal that a second click gets, which callers may take as success. */
export const CHECKING = 'checking';

/** The count of fix rounds stays, so a card that has used them up gets no more by this. */
export function afterRecheck({ card: { state } }: Situation, { base = true } = {}): WorkflowState {
  return { ...state, recheck: { number: (state.recheck?.number ?? 0) + 1, base } };
}

export function whyNoRecheck(situation: Situation): Waiting | undefined {
  const { key, rounds } = situation.card;
  const refuse = (reason: string, message: string) => ({ reason, message });
  const pullRequest = pullRequestOf(situation);
  if (pullRequest?.state === 'merged') {
    return refuse('merged', `${key} has merged, so there is nothing to check.`);
  }
  if (!isUnmerged(situation)) {
    return refuse('nothing_to_check', `${key} has no commits, so there is nothing to check.`);
  }
  if (rounds.some((round) => round.kind === 'work' && isLive(round))) {
    return refuse('running', `An agent is at work on ${key}; the check runs when it has finished.`);
  }
  if (!isReady(situation)) {
    const message = `The work on ${key} is not finished, so it is not checked; press Run for an agent to finish it.`;
    return refuse('unfinished', message);
  }
  if (!pullRequest || (pullRequest.checks === 'pending' && !pullRequest.problem)) {
    return refuse(CHECKING, `The checks of ${key} are under way already.`);
  }
  if (pullRequest.canRerun) return undefined;
  if (pullRequest.checks === 'none') {
    const message = `The project has no check to run on ${key}; an owner can set a check command.`;
    return refuse('no_checks', message);
  }
  if (pullRequest.checks === 'pending' && pullRequest.problem) {
    return refuse('forge', pullRequest.problem);
  }
  const message = `The forge runs the checks of ${key}, and Yardmaster cannot start these again; do that on the forge, and the card follows the result.`;
  return refuse('forge_checks', message);
}

/** Whether a fix round has finished on the very commit that failed. `situation` is from before. */
export function leftFailureAsItWas(situation: Situation, { cause, phase, commit }: Round): boolean {
  const pullRequest = pullRequestOf(situation);
  if (cause !== 'fix' || phase !== 'finished') return false;
  if (pullRequest?.checks !== 'failed' || !pullRequest.canRerun) return false;
  if (commit === pullRequest.head) return true;
  const pushed = commit ?? pushedCommit(situation.card);
  return pushed === pullRequest.seenCommit || pushed === pullRequest.judgedCommit;
}
