import {
  findColumn,
  has,
  initialColumn,
  isClosed,
  isSideColumn,
  withRole,
} from '../model/columns.js';
import type { Problem, Workflow } from '../model/workflow.js';

export function* roles(workflow: Workflow): Iterable<Problem> {
  for (const [index, column] of workflow.columns.entries()) {
    const { name, role } = column;
    if (!role) continue;
    const problem = (message: string) => ({ path: ['columns', index, 'role'], message });
    const first = withRole(workflow, role);
    if (first !== column) yield problem(`Only one column can be ${role}, and ${first?.name} is.`);
    if (role === 'intake' && index > 0)
      yield problem(`${name} is the intake, so it must be first.`);
    if (role === 'released' && !has(column, 'done')) {
      yield problem(`${name} is the released column, so it must have the flag done.`);
    }
    if (role !== 'released' && isClosed(column)) {
      yield problem(`${name} is the ${role} column, so it cannot be done or deferred.`);
    }
  }

  for (const initial of new Set([initialColumn(workflow, true), initialColumn(workflow, false)])) {
    if (isClosed(initial) || initial.role === 'blocked') {
      const path = ['columns', workflow.columns.indexOf(initial)];
      yield {
        path,
        message: `New cards are born in ${initial.name}, so it must be an open column.`,
      };
    }
  }
  const autoMerge = findColumn(workflow, workflow.autoMergeColumn);
  const atEitherEnd = autoMerge?.role === 'intake' || autoMerge?.role === 'released';
  if (autoMerge && (isSideColumn(autoMerge) || atEitherEnd)) {
    const message = `${autoMerge.name} is no place for finished work, so nothing can merge there.`;
    yield { path: ['autoMergeColumn'], message };
  }
}
