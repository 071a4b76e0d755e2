import { lastWorkRound, type Round, roundsOfVisit } from '../model/card.js';
import { childrenThatAre, childrenThatCount, type Situation } from '../model/situation.js';
import { pullRequestOf, pushedCommit } from '../model/work.js';
import { carryFor, dutiesOf, type Duty, isSame } from './duties.js';

export function roundsOfDuty({ card }: Situation, duty: Duty): Round[] {
  return roundsOfVisit(card).filter((round) => isSame(duty, round));
}

/** A manual playbook waits for Run, unless the card was dropped straight into its working column. */
export function mayStart({ card: { state } }: Situation, { playbook }: Duty): boolean {
  return !playbook?.manual || !!state.started || playbook.working === state.origin;
}

export function isFulfilled(situation: Situation, duty: Duty): boolean {
  const { card } = situation;
  const last = roundsOfDuty(situation, duty).at(-1);
  if (!last) return needsNoRound(situation, duty);
  if (last.phase !== 'finished') return false;
  if (card.state.recipient === duty.agent && !hasHeard(situation, duty.agent)) return false;
  if (duty.kind !== 'review') return true;
  // A verdict is on one commit, or on one summary where there is no commit.
  const judged = pullRequestOf(situation)?.judgedCommit ?? null;
  const outdated = Math.max(lastWorkRound(card)?.number ?? 0, card.state.verdictsAfterRound ?? 0);
  return last.commit === judged && last.number > outdated;
}

function hasHeard({ card }: Situation, agent: string): boolean {
  const heard = (round: Round) => round.agent === agent && round.heard >= card.state.messages;
  return roundsOfVisit(card).some(heard);
}

/** An epic with children needs no work round, and nor does a card that is only judged again. */
export function needsNoWork({ card, family }: Situation, { kind, agent }: Duty): boolean {
  if (kind !== 'work') return false;
  if (card.type === 'epic' && family.children.length > 0) return true;
  return !!card.state.judgedAgain && card.state.recipient !== agent;
}

/** Whether every child of an epic is archived or deferred, so that nothing was built. */
export function isEmptiedEpic(situation: Situation): boolean {
  const { card, family } = situation;
  if (card.type !== 'epic' || family.children.length === 0) return false;
  return childrenThatCount(situation).length === 0 && pushedCommit(card) === undefined;
}

function needsNoRound(situation: Situation, duty: Duty): boolean {
  if (!needsNoWork(situation, duty) || carryFor(situation, duty)) return false;
  return childrenThatAre(situation, 'open').length === 0 && !isEmptiedEpic(situation);
}

/**
 * The verdict once every reviewer has decided: one rejection rejects, and no reviewers means yes.
 */
export function verdictHere(situation: Situation): 'approve' | 'reject' | 'undecided' {
  const reviews = dutiesOf(situation).filter(({ kind }) => kind === 'review');
  if (!reviews.every((duty) => isFulfilled(situation, duty))) return 'undecided';
  const approves = (duty: Duty) => roundsOfDuty(situation, duty).at(-1)?.verdict === 'approve';
  return reviews.every(approves) ? 'approve' : 'reject';
}

/** With human review on, what agents have approved still waits for a person. */
export function heldForHuman(situation: Situation): boolean {
  const reviewed = dutiesOf(situation).some(({ kind }) => kind === 'review');
  return reviewed && situation.facts.settings.humanReview;
}

export function approvedHere(situation: Situation): boolean {
  return verdictHere(situation) === 'approve' && !heldForHuman(situation);
}
