import { has } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import { allowedMoves } from './allowed-moves.rule.js';
import { dependencies, unmetDependency } from './dependencies.rule.js';
import { guardedColumns } from './guarded-columns.rule.js';
import { pastReview } from './past-review.rule.js';
import { missingStages, reviewChain } from './review-chain.rule.js';
import { openTasks, tasksFirst } from './tasks-first.rule.js';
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

/** The gates that hold a merge, whoever wants it. */
export function mergeGates(situation: Situation): Waiting | undefined {
  const completed = has(columnHere(situation), 'done');
  return (
    unmetDependency(situation) ??
    openTasks(situation) ??
    (completed ? undefined : missingStages(situation, situation.card.column))
  );
}
