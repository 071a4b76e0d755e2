import { lastWorkRound } from '../model/card.js';
import type { Waiting } from '../model/decision.js';
import { listOf } from '../model/sentences.js';
import type { Situation } from '../model/situation.js';
import { isUnfinished, pullRequestOf, pushedCommit } from '../model/work.js';

/**
 * Says why the work must wait for an approver to press Merge. Only the head of a finished round
 * merges by itself. An approver's move into a merging column also approves a commit from outside,
 * but not unfinished or rejected work, because a move shows no warning about those.
 */
export function heldForApprover(
  situation: Situation,
  movedByApprover = false,
): Waiting | undefined {
  const unfinished = unfinishedWork(situation);
  if (unfinished) return { reason: 'unfinished', message: unfinished };
  const people = rejectedBy(situation);
  if (people.length > 0) return { reason: 'rejected', message: rejectionOf(people) };
  if (movedByApprover || isRoundsHead(situation)) return undefined;
  const message = `The last commit, ${pullRequestOf(situation)?.judgedCommit.slice(0, 7)}, was not pushed by a round`;
  return { reason: 'outside_commit', message };
}

export function unfinishedWork(situation: Situation): string | undefined {
  const last = lastWorkRound(situation.card);
  if (!last || !isUnfinished(situation)) return undefined;
  const ending = { stopped: 'was stopped', failed: 'failed' }[last.phase as string];
  return `The work is unfinished, since round ${last.number} ${ending ?? 'ended without an outcome'}`;
}

/** The people who have rejected the card's present commit. */
export function rejectedBy(situation: Situation): string[] {
  const { rejection } = situation.card.state;
  return rejection && rejection.commit === pullRequestOf(situation)?.judgedCommit
    ? rejection.people
    : [];
}

export const rejectionOf = (names: string[]) => `This very commit was rejected by ${listOf(names)}`;

/**
 * Whether a round pushed the commit to merge. A clean update from the base does not change that.
 */
function isRoundsHead(situation: Situation): boolean {
  const { card } = situation;
  const { head, judgedCommit, remadeFrom } = pullRequestOf(situation) ?? {};
  const finished = card.rounds.filter(({ kind, phase }) => kind === 'work' && phase === 'finished');
  return [pushedCommit(card), ...finished.map(({ commit }) => commit)].some(
    (commit) => commit && [head, judgedCommit, remadeFrom].includes(commit),
  );
}
