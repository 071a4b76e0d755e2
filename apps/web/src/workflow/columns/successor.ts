import { allowsMove, type Column, leftNeighbour, rightOf, type Workflow } from '#workflow';

/** The column to which one leads: the next on the way to done that it allows a move to. */
export function successorOf(workflow: Workflow, column: Column) {
  const right = rightOf(workflow, column);
  return (
    right.find((next) => allowsMove(column, next)) ?? right[0] ?? leftNeighbour(workflow, column)
  );
}
