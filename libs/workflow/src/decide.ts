import type { Decision, Rule } from './model/decision.js';
import type { Situation } from './model/situation.js';
import { carry } from './rules/carry.rule.js';
import { fix } from './rules/fix.rule.js';
import { halted } from './rules/halted.rule.js';
import { hop } from './rules/hop.rule.js';
import { idle } from './rules/idle.rule.js';
import { liveRounds } from './rules/live-rounds.rule.js';
import { merge, pressedMerge } from './rules/merge.rule.js';
import { merged } from './rules/merged.rule.js';
import { moveOn } from './rules/move-on.rule.js';
import { newCommit } from './rules/new-commit.rule.js';
import { questions } from './rules/questions.rule.js';
import { reviews } from './rules/reviews.rule.js';
import { shipping } from './rules/shipping.rule.js';
import { turns } from './rules/turns.rule.js';
import { unwantedRounds } from './rules/unwanted-rounds.rule.js';

const RULES: Rule[] = [
  unwantedRounds,
  merged,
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
 * Decides what is next for a card from its present state alone. The first rule with an answer wins.
 * After a move, a start, a stop or an archiving, the board calls it again.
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
