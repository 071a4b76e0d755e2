import { ON_ONE_COLUMN } from '../checker/flags.js';
import type { Problem } from '../checker/problem.js';
import { findColumn, has, withFlag, withRole } from '../model/columns.js';
import type { Workflow } from '../model/workflow.js';

/** Setting a flag that only one column may have clears it on the column that had it. */
export function withFlagsMoved(before: Workflow, after: Workflow): Workflow {
  const columns = after.columns.map((column) => ({
    ...column,
    flags: column.flags.filter((flag) => {
      const hadIt = ON_ONE_COLUMN.includes(flag) && withFlag(before, flag)?.slug === column.slug;
      return !hadIt || !after.columns.some((other) => other !== column && has(other, flag));
    }),
  }));
  return { ...after, columns };
}

/** What a new workflow may not take away from the old one. */
export function* losses(before: Workflow, after: Workflow): Iterable<Problem> {
  const intake = withRole(before, 'intake');
  if (intake && !findColumn(after, intake.slug) && !withRole(after, 'intake')) {
    yield { path: ['columns'], message: `${intake.name} is the intake, and cannot be removed.` };
  }
  for (const { name, required } of before.agents) {
    if (required && !after.agents.some((agent) => agent.name === name)) {
      yield { path: ['agents'], message: `The agent ${name} is required, and cannot be removed.` };
    }
  }
}
