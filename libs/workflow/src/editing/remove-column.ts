import { allowsMove, findColumn, leftNeighbour, rightOf } from '../model/columns.js';
import type { Column, Workflow } from '../model/workflow.js';

/** The column to which one led: the next on the way to done that it allows a move to. */
export function successorOf(workflow: Workflow, column: Column): Column | undefined {
  const right = rightOf(workflow, column);
  return (
    right.find((next) => allowsMove(column, next)) ?? right[0] ?? leftNeighbour(workflow, column)
  );
}

/** Takes a column out, if it is still there, and points whatever led into it at its successor. */
export function removeColumn(workflow: Workflow, slug: string, successor: string): Workflow {
  const point = (to: string) => (to === slug ? successor : to);
  const unlessRemoved = (name?: string) => (name === slug ? undefined : name);
  return {
    ...workflow,
    columns: workflow.columns
      .filter((column) => column !== findColumn(workflow, slug))
      .map((column) => ({ ...column, moves: [...new Set(column.moves.map(point))] })),
    playbooks: workflow.playbooks
      .filter(({ from }) => from !== slug)
      .map((each) => ({ ...each, working: unlessRemoved(each.working), to: point(each.to) })),
    reviewChain: workflow.reviewChain.filter(({ column }) => column !== slug),
    newCards: workflow.newCards && point(workflow.newCards),
    // Work must not begin to merge somewhere that nobody chose.
    autoMergeColumn: unlessRemoved(workflow.autoMergeColumn),
  };
}
