import { findColumn, has } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { listOf } from '../model/sentences.js';
import type { Situation } from '../model/situation.js';

export function reviewChain(situation: Situation, { from, to }: Move): Waiting | undefined {
  if (!has(to, 'done') || has(from, 'done')) return undefined;
  return missingStages(situation, from?.slug);
}

/**
 * Names the stages that the card's type must still pass. The visit to `leaving` counts as passed.
 */
export function missingStages(
  { workflow, card }: Situation,
  leaving?: string,
): Waiting | undefined {
  const missing = workflow.reviewChain
    .filter(({ types }) => types.includes(card.type))
    .filter(({ column }) => column !== leaving && card.state.visitOutcomes[column] !== 'left')
    .flatMap(({ column }) => findColumn(workflow, column)?.name ?? []);
  if (missing.length === 0) return undefined;
  return {
    reason: 'review_chain',
    message: `To be done, this ${card.type} must first pass ${listOf(missing)}.`,
  };
}
