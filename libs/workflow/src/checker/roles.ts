import { birthColumn, findColumn, has, isSideColumn, withRole } from '../model/columns.js';
import type { Workflow } from '../model/workflow.js';
import type { Problem } from './problem.js';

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
    if (role !== 'released' && (has(column, 'done') || has(column, 'deferred'))) {
      yield problem(`${name} is the ${role} column, so it cannot be done or deferred.`);
    }
  }

  for (const born of new Set([birthColumn(workflow, true), birthColumn(workflow, false)])) {
    if (has(born, 'done') || has(born, 'deferred') || born.role === 'blocked') {
      const path = ['columns', workflow.columns.indexOf(born)];
      yield { path, message: `New cards are born in ${born.name}, so it must be an open column.` };
    }
  }
  const autoMerge = findColumn(workflow, workflow.autoMergeColumn);
  if (
    autoMerge &&
    (isSideColumn(autoMerge) || ['intake', 'released'].includes(autoMerge.role ?? ''))
  ) {
    const message = `${autoMerge.name} is no place for finished work, so nothing can merge there.`;
    yield { path: ['autoMergeColumn'], message };
  }
}
