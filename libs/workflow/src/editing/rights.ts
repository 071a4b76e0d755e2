import { findColumn, has } from '../model/columns.js';
import { type Flag, FLAGS, type Problem, type Workflow } from '../model/workflow.js';

export interface Editor {
  person: boolean;
  owner: boolean;
}

const SET_BY_KEYS: Flag[] = ['done', 'deferred'];
const SET_BY_OWNERS: Flag[] = ['protected', 'merges_pr'];
const OWNERS_PARTS = [
  'columns',
  'agents',
  'playbooks',
  'reviewChain',
  'wip',
  'newCards',
  'autoMergeColumn',
  'planner',
  'releaseJudge',
] as const;

/**
 * Reports the changes that this editor may not make. Members add, rename and flag columns. Only an
 * owner changes what runs, or what is judged before a merge.
 */
export function* forbiddenChanges(
  before: Workflow,
  after: Workflow,
  editor: Editor,
): Iterable<Problem> {
  for (const [index, column] of after.columns.entries()) {
    const old = findColumn(before, column.slug);
    for (const flag of FLAGS.filter((each) => has(old, each) !== has(column, each))) {
      const path = ['columns', index, 'flags'];
      if (!editor.person && !SET_BY_KEYS.includes(flag)) {
        yield { path, message: `Only a person sets or clears ${flag}, as on ${column.name}.` };
      } else if (!editor.owner && SET_BY_OWNERS.includes(flag)) {
        yield { path, message: `Only an owner sets or clears ${flag}, as on ${column.name}.` };
      }
    }
  }
  const flagged = before.columns.find(
    ({ slug, flags }) =>
      !findColumn(after, slug) && flags.some((flag) => !SET_BY_KEYS.includes(flag)),
  );
  if (flagged && !editor.person) {
    const message = `${flagged.name} has flags that only a person clears, so only a person removes it.`;
    yield { path: ['columns'], message };
  }
  if (editor.owner) return;

  const [was, is] = [ownersPart(before, before), ownersPart(after, before)];
  for (const part of OWNERS_PARTS) {
    if (!sameValue(was[part], is[part])) {
      const what =
        part === 'columns'
          ? 'removes or reorders columns, or changes their roles, tags and moves'
          : `changes "${part}"`;
      yield { path: [part], message: `Only an owner ${what}; ask one.` };
    }
  }
}

function ownersPart(workflow: Workflow, before: Workflow) {
  const columns = workflow.columns
    .filter(({ slug, role }) => role ?? findColumn(before, slug))
    .map(({ slug, role, tags, moves }) => ({ slug, role, tags, moves }));
  return { ...workflow, columns };
}

/** Compares values, ignoring the order of keys and the keys that are unset. */
function sameValue(one: unknown, other: unknown): boolean {
  const sorted = (_: string, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
      : value;
  return JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
}
