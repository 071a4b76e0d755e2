import { isWipRefusal } from '../gates/wip-limit.rule.js';
import { isLive, type Round } from '../model/card.js';
import type { Rule } from '../model/decision.js';
import { type Situation, statusOf } from '../model/situation.js';
import { overBudget } from '../rounds/budgets.js';
import { assignedToPerson, dutyOfRound } from '../rounds/duties.js';
import { isFamilyAtLimit } from '../rounds/limits.js';
import { blockerOf } from './decisions.js';
import { answerDeadline } from './live-rounds.rule.js';

/** Stops rounds that a move, Stop, an assignment or an edit has left without a purpose. */
export const unwantedRounds: Rule = (situation) => {
  const rounds = situation.card.rounds.filter(
    (round) => isLive(round) && !isWanted(situation, round),
  );
  return rounds.length > 0 ? { kind: 'stop', rounds } : undefined;
};

function isWanted(situation: Situation, round: Round): boolean {
  const { workflow, card } = situation;
  const duty = dutyOfRound(situation, round);
  if (!duty || card.state.stopped || card.state.parkingNote !== undefined) return false;
  const allowedWhenDone = (round.cause === 'filing' || round.cause === 'release') && !card.archived;
  if (statusOf(workflow, card) !== 'open' && !allowedWhenDone) return false;
  if (round.kind === 'work' && assignedToPerson(situation)) return false;
  if (+(answerDeadline(situation, round) ?? Infinity) <= +situation.now) return false;
  if (round.phase !== 'queued') return true;
  if (overBudget(situation)) return false;
  if (!round.startedAt && isFamilyAtLimit(situation.family.rounds)) return false;
  // A queued round already holds its WIP place. Any other blocker withdraws it.
  const blocker = blockerOf(situation, duty);
  return !blocker || isWipRefusal(blocker);
}
