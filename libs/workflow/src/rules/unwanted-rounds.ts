import { isWipRefusal } from '../gates/wip-limit.js';
import { isLive, type Round } from '../model/card.js';
import type { Rule } from '../model/decision.js';
import { type Situation, standingOf } from '../model/situation.js';
import { overBudget } from '../rounds/budgets.js';
import { dutyOfRound } from '../rounds/duties.js';
import { isFamilySpent } from '../rounds/loop-limits.js';
import { assignedToPerson, obstacleTo } from '../rounds/start.js';
import { answerDeadline } from './live-rounds.js';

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
  if (!duty || card.course.stopped || card.course.held !== undefined) return false;
  const allowedWhenDone = (round.cause === 'filing' || round.cause === 'release') && !card.archived;
  if (standingOf(workflow, card) !== 'open' && !allowedWhenDone) return false;
  if (round.kind === 'work' && assignedToPerson(situation)) return false;
  if (+(answerDeadline(situation, round) ?? Infinity) <= +situation.now) return false;
  if (round.phase !== 'queued') return true;
  if (overBudget(situation)) return false;
  if (!round.startedAt && isFamilySpent(situation.family.rounds)) return false;
  // A queued round has its WIP place already; whatever else has come in its way withdraws it.
  const obstacle = obstacleTo(situation, duty);
  return !obstacle || isWipRefusal(obstacle);
}
