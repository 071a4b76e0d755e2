import { has, withFlag } from '../model/columns.js';
import type { Flag, Problem, Workflow } from '../model/workflow.js';

export const ON_ONE_COLUMN: Flag[] = ['agent_files_here', 'code_written_here'];
const ONLY_ON_OPEN_COLUMNS: Flag[] = [...ON_ONE_COLUMN, 'protected', 'merges_pr'];

export function* flags(workflow: Workflow): Iterable<Problem> {
  for (const [index, column] of workflow.columns.entries()) {
    const { name } = column;
    const problem = (message: string) => ({ path: ['columns', index, 'flags'], message });
    const closed = (['done', 'deferred'] as const).filter((flag) => has(column, flag));

    if (closed.length > 1) yield problem(`${name} cannot be both done and deferred.`);
    for (const flag of ONLY_ON_OPEN_COLUMNS) {
      if (closed[0] && has(column, flag)) {
        yield problem(`${name} cannot be ${closed[0]} and have ${flag}; clear one of the two.`);
      }
    }
    if (has(column, 'merges_pr') && !has(column, 'protected')) {
      yield problem(`${name} has merges_pr, so it must be protected.`);
    }
    for (const flag of ON_ONE_COLUMN) {
      const first = withFlag(workflow, flag);
      if (first && first !== column && has(column, flag)) {
        yield problem(`Only one column can have ${flag}, and ${first.name} has it.`);
      }
    }
  }
}
