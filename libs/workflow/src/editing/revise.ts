import { ON_ONE_COLUMN } from '../checker/flags.js';
import {
  codeColumn,
  findColumn,
  has,
  isPast,
  playbooksIn,
  runsRounds,
  withFlag,
  withRole,
} from '../model/columns.js';
import type { Column, Problem, Workflow } from '../model/workflow.js';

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

/**
 * Without its flag, the code column is the one left of the review column. If an edit would make
 * another column the code column that way, this sets the flag on the present one.
 */
export function withCodeColumnKept(before: Workflow, after: Workflow): Workflow {
  const kept = findColumn(after, codeColumn(before)?.slug);
  if (!kept || withFlag(after, 'code_written_here') || codeColumn(after) === kept) return after;
  const builds = playbooksIn(after, kept).some(({ kind }) => kind === 'work');
  const review = withRole(after, 'review');
  return builds && review && isPast(after, review, kept) ? withCodeFlag(after, kept.slug) : after;
}

export function withCodeFlag(workflow: Workflow, slug: string | undefined): Workflow {
  const columns = workflow.columns.map((column): Column =>
    column.slug === slug && !has(column, 'code_written_here')
      ? { ...column, flags: [...column.flags, 'code_written_here'] }
      : column,
  );
  return { ...workflow, columns };
}

/** Reports new tags on a column in which no round runs. Tags that it already had may stay. */
export function* ineffectiveTags(before: Workflow, after: Workflow): Iterable<Problem> {
  for (const [index, column] of after.columns.entries()) {
    const tag = column.tags.find((each) => !findColumn(before, column.slug)?.tags.includes(each));
    if (!tag || runsRounds(after, column)) continue;
    const message = `No round runs in ${column.name}, so the tag ${tag} would do nothing there; put it on a column with a playbook, on the card or on the project.`;
    yield { path: ['columns', index, 'tags'], message };
  }
}

/** Reports the removal of the intake column or of a required agent. */
export function* forbiddenRemovals(before: Workflow, after: Workflow): Iterable<Problem> {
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
