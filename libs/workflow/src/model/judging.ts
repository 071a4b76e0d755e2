import { has, isSideColumn, playbooksIn, rightOf } from './columns.js';
import { columnHere, isAutoMergeColumn, type Situation } from './situation.js';
import type { Column, RoundKind } from './workflow.js';

export function hasPlaybook({ workflow, card }: Situation, column: Column, kind: RoundKind) {
  return playbooksIn(workflow, column, card.type).some((playbook) => playbook.kind === kind);
}

/**
 * The column in which the card's commits are first judged: the review column, or an earlier one
 * with reviewers. Reviewers who come before any work round have no commits to judge.
 */
export function judgingColumn(situation: Situation): Column | undefined {
  const way = situation.workflow.columns.filter((column) => !isSideColumn(column));
  const built = way.findIndex((column) => hasPlaybook(situation, column, 'work'));
  return way.find(
    (column, index) =>
      column.role === 'review' || (index >= built && hasPlaybook(situation, column, 'review')),
  );
}

/** Whether the card is in this column, or a round has carried it from there. */
export function isVisiting({ card }: Situation, column: Column | undefined): boolean {
  return card.column === column?.slug || card.state.origin === column?.slug;
}

/** Whether the card's column puts it in the merge train. Auto-merge skips no later reviewer. */
export function mergesHere(situation: Situation): boolean {
  const here = columnHere(situation);
  if (has(here, 'merges_pr')) return true;
  return (
    isAutoMergeColumn(situation, here) &&
    !rightOf(situation.workflow, here).some((column) => hasPlaybook(situation, column, 'review'))
  );
}
