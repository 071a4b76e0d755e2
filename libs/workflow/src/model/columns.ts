import {
  type CardType,
  type Column,
  type ColumnRole,
  type Flag,
  MOST_COLUMNS,
  type Playbook,
  PRIORITIES,
  type Priority,
  type Workflow,
} from './workflow.js';

export const has = (column: Column | undefined, flag: Flag) =>
  column?.flags.includes(flag) ?? false;

export const isClosed = (column: Column | undefined) =>
  has(column, 'done') || has(column, 'deferred');

export function findColumn({ columns }: Workflow, slug: string | undefined): Column | undefined {
  return columns.find((column) => column.slug === slug);
}

/** Throws if there is no such column, so pass only a slug from a checked workflow or its cards. */
export function columnOf(workflow: Workflow, slug: string): Column {
  const column = findColumn(workflow, slug);
  if (!column) throw new Error(`The workflow has no column ${slug}.`);
  return column;
}

export function withRole({ columns }: Workflow, role: ColumnRole): Column | undefined {
  return columns.find((column) => column.role === role);
}

export function withFlag({ columns }: Workflow, flag: Flag): Column | undefined {
  return columns.find((column) => has(column, flag));
}

/** Deferred, blocked and revision columns are not steps toward done, wherever they are drawn. */
export function isSideColumn(column: Column): boolean {
  return has(column, 'deferred') || column.role === 'blocked' || column.role === 'revision';
}

/** The columns to the right of this one, without the side columns. */
export function rightOf({ columns }: Workflow, column: Column): Column[] {
  return columns.slice(columns.indexOf(column) + 1).filter((each) => !isSideColumn(each));
}

export function leftNeighbour({ columns }: Workflow, column: Column): Column | undefined {
  return columns.slice(0, columns.indexOf(column)).findLast((each) => !isSideColumn(each));
}

/** Whether `column` lies further along the way to done than `other`. */
export function isPast({ columns }: Workflow, column: Column, other: Column | undefined): boolean {
  return !!other && !isSideColumn(column) && columns.indexOf(column) > columns.indexOf(other);
}

export function codeColumn(workflow: Workflow): Column | undefined {
  const review = withRole(workflow, 'review');
  return withFlag(workflow, 'code_written_here') ?? (review && leftNeighbour(workflow, review));
}

export function revisionColumn(workflow: Workflow): Column | undefined {
  return withRole(workflow, 'revision') ?? codeColumn(workflow);
}

export const takesFinishedWork = (column: Column) =>
  has(column, 'done') && column.role !== 'released';

export function firstDoneColumn({ columns }: Workflow): Column | undefined {
  return columns.find(takesFinishedWork);
}

/** The column in which a card is created if the request names none. */
export function initialColumn(workflow: Workflow, byPerson: boolean): Column {
  const named = byPerson
    ? findColumn(workflow, workflow.newCards)
    : withFlag(workflow, 'agent_files_here');
  return named ?? (workflow.columns[0] as Column);
}

/** The inbox is an intake column that gets only what keys and agents suggest. */
export function isInbox(workflow: Workflow, column: Column): boolean {
  return column.role === 'intake' && initialColumn(workflow, true) !== column;
}

export function countsWip(column: Column | undefined): boolean {
  return has(column, 'wip') && !isClosed(column);
}

/** Whether rounds may start for a card in this column. */
export function dispatches(column: Column): boolean {
  return column.role !== 'intake' && column.role !== 'blocked' && !isClosed(column);
}

export function allowsMove(from: Column, to: Column): boolean {
  return from === to || from.moves.length === 0 || from.moves.includes(to.slug);
}

function isFor({ types }: Playbook, type: CardType): boolean {
  return types.length === 0 || types.includes(type);
}

/** The playbooks that run in a column, for one card type or for any. */
export function playbooksIn(workflow: Workflow, column: Column, type?: CardType): Playbook[] {
  if (!dispatches(column)) return [];
  return workflow.playbooks.filter(
    (playbook) =>
      (playbook.from === column.slug || playbook.working === column.slug) &&
      (!type || isFor(playbook, type)),
  );
}

/** Whether a playbook or a fix can run in the column. Only then do its tags matter. */
export function runsRounds(workflow: Workflow, column: Column): boolean {
  const built = dispatches(column) && isPast(workflow, column, codeColumn(workflow));
  return built || playbooksIn(workflow, column).length > 0;
}

/** A key that sorts cards as the queue does: by priority, then rightmost column, then rank. */
export function queueOrder(
  workflow: Workflow,
  { priority, column, rank }: { priority: Priority; column: string; rank: string },
): string {
  const fromTheRight = MOST_COLUMNS - 1 - workflow.columns.indexOf(columnOf(workflow, column));
  return `${PRIORITIES.indexOf(priority)}${String(fromTheRight).padStart(2, '0')}${rank}`;
}
