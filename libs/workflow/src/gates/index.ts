import type { Move, Waiting } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { allowedMoves } from './allowed-moves.rule.js';
import { dependencies } from './dependencies.rule.js';
import { guardedColumns } from './guarded-columns.rule.js';
import { pastReview } from './past-review.rule.js';
import { reviewChain } from './review-chain.rule.js';
import { tasksFirst } from './tasks-first.rule.js';
import { wipLimit } from './wip-limit.rule.js';

const GATES = [
  allowedMoves,
  guardedColumns,
  pastReview,
  dependencies,
  tasksFirst,
  wipLimit,
  reviewChain,
];

/** The first gate that refuses a move, or nothing if it may be made. */
export function checkGates(situation: Situation, move: Move): Waiting | undefined {
  for (const gate of GATES) {
    const refusal = gate(situation, move);
    if (refusal) return refusal;
  }
  return undefined;
}
