import { rejectedBy } from '../gates/self-merge.rule.js';
import { isLive, type WorkflowState } from '../model/card.js';
import { codeColumn, has, isPast, revisionColumn } from '../model/columns.js';
import type { Move } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';
import { isFulfilled } from '../rounds/progress.js';

/** The agent whose work or analysis there is to judge. */
export function authorOf({ card }: Situation): string | undefined {
  const finished = card.rounds.filter(
    ({ kind, phase, cause }) => kind !== 'review' && phase === 'finished' && cause !== 'filing',
  );
  const inCharge = finished.filter(({ kind, cause }) => kind === 'work' || cause === 'playbook');
  return inCharge.at(-1)?.agent;
}

/**
 * Whether the work awaits a verdict: the card is past the code column, or only reviews are left.
 */
export function isUpForJudgement(situation: Situation): boolean {
  const { workflow, card } = situation;
  if (!authorOf(situation)) return false;
  if (card.rounds.some((round) => isLive(round) && round.kind === 'work')) return false;
  if (isPast(workflow, columnHere(situation), codeColumn(workflow))) return true;
  const duties = dutiesOf(situation);
  const turnsTaken = duties.every((duty) => duty.kind === 'review' || isFulfilled(situation, duty));
  return turnsTaken && duties.some(({ kind }) => kind === 'review');
}

/** The verdict that a person's move implies. Call it before the move is made. */
export function judgementIn(situation: Situation, move: Move): 'approve' | 'reject' | undefined {
  const { workflow } = situation;
  const { from, to, by, cause } = move;
  if (!from || by.kind !== 'person' || cause !== 'hand' || !isUpForJudgement(situation)) {
    return undefined;
  }
  if (to === revisionColumn(workflow)) return 'reject';
  return isPast(workflow, to, from) ? 'approve' : undefined;
}

/** A rejection holds until that person approves the commit, or an approver confirms a merge. */
export function afterJudgement(
  situation: Situation,
  person: string,
  verdict: 'approve' | 'reject',
): WorkflowState {
  const { state } = situation.card;
  const commit = pullRequestOf(situation)?.judgedCommit;
  if (!commit) return state;
  const others = rejectedBy(situation).filter((name) => name !== person);
  const people = verdict === 'reject' ? [...others, person] : others;
  return { ...state, rejection: people.length > 0 ? { commit, people } : undefined };
}

/** Approving an analysis has its author file the cards of its plan, once. */
export function filerAfter(situation: Situation, { from, to }: Move): string | undefined {
  const { type, rounds } = situation.card;
  if (type !== 'analysis' || has(from, 'done') || !has(to, 'done')) return undefined;
  const filed = rounds.some(({ cause, phase }) => cause === 'filing' && phase === 'finished');
  return !filed && isUpForJudgement(situation) ? authorOf(situation) : undefined;
}
