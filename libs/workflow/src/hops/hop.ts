import { codeColumn, has, rightOf } from '../model/columns.js';
import type { HopName } from '../model/decision.js';
import type { Relative, Situation } from '../model/situation.js';
import type { Column, Workflow } from '../model/workflow.js';

/** A move that the board makes itself. The checker needs only its route. */
export interface Hop {
  name: HopName;
  /** The column to which the hop leads from this one, if it ever leaves this one. */
  route(workflow: Workflow, from: Column): Column | undefined;
  /** Whether the hop applies to a card that is in such a column. */
  applies(situation: Situation): boolean;
}

export function nextUnlessDone(workflow: Workflow, from: Column): Column | undefined {
  const [next] = rightOf(workflow, from);
  return has(next, 'done') ? undefined : next;
}

export function parentInCodeColumn({ workflow, family }: Situation): Relative | undefined {
  const [parent] = family.ancestors;
  return parent && !parent.archived && parent.column === codeColumn(workflow)?.slug
    ? parent
    : undefined;
}
