import type { Workflow } from '../model/workflow.js';

/** Takes a column out, if it is still there, and points whatever led into it at its successor. */
export function removeColumn(workflow: Workflow, slug: string, successor: string): Workflow {
  const point = (to: string) => (to === slug ? successor : to);
  const unlessRemoved = (name?: string) => (name === slug ? undefined : name);
  return {
    ...workflow,
    columns: workflow.columns
      .filter((column) => column.slug !== slug)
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
