import { type Card, type Round, roundsOfVisit } from '../model/card.js';
import type { Waiting } from '../model/decision.js';
import { causeIn } from '../model/sentences.js';
import { childrenThatCount, type Situation } from '../model/situation.js';
import type { Duty } from './duties.js';
import { roundsOfDuty } from './progress.js';

export const LOOP_LIMITS = { fixes: 3, rejections: 3, noOutcome: 3, card: 30, family: 200 };

export const isFamilyAtLimit = (rounds: number) => rounds >= LOOP_LIMITS.family;

export function loop(cause: string): Waiting {
  return { reason: 'loop', park: 'loop', message: `${cause}; a person can move it or press Run.` };
}

function sincePersonActed({ card }: Situation, rounds: Round[]): Round[] {
  return rounds.filter(({ number }) => number > card.state.loop.afterRound);
}

/** The duty's latest rounds in a row with no outcome. A new assignee takes over the count. */
export function roundsWithoutOutcome(situation: Situation, duty: Duty): Round[] {
  const ofDuty =
    duty.kind === 'review'
      ? roundsOfDuty(situation, duty)
      : roundsOfVisit(situation.card).filter(({ kind }) => kind === duty.kind);
  const rounds = sincePersonActed(situation, ofDuty);
  const lastOutcome = rounds.findLastIndex(({ phase }) => phase === 'finished');
  return rounds.slice(lastOutcome + 1).filter(({ phase }) => phase !== 'stopped');
}

export function failureOf({ phase, agent, summary }: Round): string {
  return (phase === 'failed' && causeIn(summary)) || `${agent} left without an outcome`;
}

export function fixesThatLeftItRed(situation: Situation): number {
  const { rounds, state } = situation.card;
  const leftItRed = ({ cause, phase, number }: Round) =>
    cause === 'fix' && phase === 'finished' && number > (state.greenAfterRound ?? 0);
  return sincePersonActed(situation, rounds).filter(leftItRed).length;
}

/** The loop limit that forbids another round for this duty, if one has been reached. */
export function loopBefore(situation: Situation, duty: Duty): Waiting | undefined {
  const { card, family } = situation;
  const withoutOutcome = roundsWithoutOutcome(situation, duty);
  const last = withoutOutcome.at(-1);
  if (last && withoutOutcome.length >= LOOP_LIMITS.noOutcome) {
    return loop(`${withoutOutcome.length} rounds in a row had no outcome (${failureOf(last)})`);
  }
  if (card.state.loop.rejections >= LOOP_LIMITS.rejections) {
    return loop(`The work has been rejected ${card.state.loop.rejections} times`);
  }
  const begun = sincePersonActed(situation, card.rounds).filter(({ startedAt }) => startedAt);
  if (begun.length >= LOOP_LIMITS.card) {
    return loop(`The card has had ${LOOP_LIMITS.card} rounds since a person last acted`);
  }
  if (isFamilyAtLimit(family.rounds)) {
    return loop(`The card's family has had ${LOOP_LIMITS.family} rounds since a person last acted`);
  }
  return undefined;
}

export function briefLength({ description, criteria }: Card): number {
  return [description, ...criteria].reduce((sum, text) => sum + text.length, 0);
}

/** The lowest brief limit that the card exceeds. A card that was split or built has no limit. */
export function exceededBriefLimit(situation: Situation, duties: Duty[]): number | undefined {
  const { card } = situation;
  if (card.state.judgedAgain || childrenThatCount(situation).length > 0) return undefined;
  const lowest = Math.min(...duties.flatMap(({ playbook }) => playbook?.briefLimit ?? []));
  return briefLength(card) > lowest ? lowest : undefined;
}
