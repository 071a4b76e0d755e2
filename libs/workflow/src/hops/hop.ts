import { codeColumn, has, rightOf } from '../model/columns.js';
import type { HopName } from '../model/decision.js';
import type { Relative, Situation } from '../model/situation.js';
import type { Column, Workflow } from '../model/workflow.js';

/** A move that the board makes itself. The checker needs only its route. */
export interface Hop {
  name: HopName;
  /** Where it leads from a column, if it ever leaves that column. */
  route(workflow: Workflow, from: Column): Column | undefined;
  /** Whether it applies to this card, standing on such a column. */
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
