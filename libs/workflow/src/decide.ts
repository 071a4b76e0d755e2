import type { Decision, Rule } from './model/decision.js';
import type { Situation } from './model/situation.js';
import { carry } from './rules/carry.js';
import { fix } from './rules/fix.js';
import { halted } from './rules/halted.js';
import { hop } from './rules/hop.js';
import { idle } from './rules/idle.js';
import { landed } from './rules/landed.js';
import { liveRounds } from './rules/live-rounds.js';
import { merge, pressedMerge } from './rules/merge.js';
import { moveOn } from './rules/move-on.js';
import { newCommit } from './rules/new-commit.js';
import { questions } from './rules/questions.js';
import { reviews } from './rules/reviews.js';
import { shipping } from './rules/shipping.js';
import { turns } from './rules/turns.js';
import { unwantedRounds } from './rules/unwanted-rounds.js';

const RULES: Rule[] = [
  unwantedRounds,
  landed,
  halted,
  carry,
  liveRounds,
  questions,
  shipping,
  pressedMerge,
  newCommit,
  hop,
  turns,
  fix,
  reviews,
  moveOn,
  merge,
];

/**
 * What is next for a card, from its present state alone. The first rule with an answer wins. After
 * a move, a start, a stop or an archiving, the board asks again.
 */
export function decide(situation: Situation): Decision {
  let tentative: Decision | undefined;
  for (const rule of RULES) {
    const decision = rule(situation);
    if (decision?.kind === 'wait' && decision.tentative) tentative ??= decision;
    else if (decision) return decision;
  }
  return tentative ?? idle(situation);
}
