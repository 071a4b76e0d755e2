import { allowsMove, type Column, has, leftNeighbour, rightOf, type Workflow } from '#workflow';

/**
 * Returns the column that this one leads to: the next on the way to done to which it allows a move.
 */
export function successorOf(workflow: Workflow, column: Column) {
  const right = rightOf(workflow, column);
  return (
    right.find((next) => allowsMove(column, next)) ?? right[0] ?? leftNeighbour(workflow, column)
  );
}

/**
 * Returns what Remove column suggests for the column's cards, and for the moves that led into it. A
 * suggestion never completes or merges a card: the cards go back a column instead, or the person
 * has to choose.
 */
export function removalDefaults(workflow: Workflow, column: Column) {
  if (has(column, 'done')) return { home: '', successor: '' };
  const next = successorOf(workflow, column);
  const concludes = (each?: Column) =>
    has(each, 'done') || has(each, 'merges_pr') || each?.slug === workflow.autoMergeColumn;
  const home = [next, leftNeighbour(workflow, column)].find((each) => !concludes(each));
  return { home: home?.slug ?? '', successor: has(next, 'done') ? '' : (next?.slug ?? '') };
}
