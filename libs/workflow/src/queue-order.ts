import { columnOf } from './model/columns.js';
import { MOST_COLUMNS, PRIORITIES, type Priority, type Workflow } from './model/workflow.js';

/** Sorts, byte by byte, as the queue does: priority, then the column furthest right, then rank. */
export function queueOrder(
  workflow: Workflow,
  { priority, column, rank }: { priority: Priority; column: string; rank: string },
): string {
  const fromTheRight = MOST_COLUMNS - 1 - workflow.columns.indexOf(columnOf(workflow, column));
  return `${PRIORITIES.indexOf(priority)}${String(fromTheRight).padStart(2, '0')}${rank}`;
}
