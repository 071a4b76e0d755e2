import { has } from '../model/columns.js';
import type { Waiting } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import { unmetDependency } from './dependencies.rule.js';
import { missingStages } from './review-chain.rule.js';
import { openTasks } from './tasks-first.rule.js';

/** The gates that hold a merge, whoever wants it. */
export function mergeGates(situation: Situation): Waiting | undefined {
  const completed = has(columnHere(situation), 'done');
  return (
    unmetDependency(situation) ??
    openTasks(situation) ??
    (completed ? undefined : missingStages(situation, situation.card.column))
  );
}
