import type { CardType, Column, ColumnRole, Flag, Playbook, Workflow } from './workflow.js';

export const has = (column: Column | undefined, flag: Flag) =>
  column?.flags.includes(flag) ?? false;

export function findColumn({ columns }: Workflow, slug: string | undefined): Column | undefined {
  return columns.find((column) => column.slug === slug);
}

/** For a slug that a checked workflow, or a card on its board, names. */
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

/** Deferred, blocked and revision columns stand beside the way to done, wherever they are drawn. */
export function isSideColumn(column: Column): boolean {
  return has(column, 'deferred') || column.role === 'blocked' || column.role === 'revision';
}

/** The columns on the way to done that lie to the right of one. */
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

/** Where a card is born when no column is named. */
export function initialColumn(workflow: Workflow, byPerson: boolean): Column {
  const named = byPerson
    ? findColumn(workflow, workflow.newCards)
    : withFlag(workflow, 'agent_files_here');
  return named ?? (workflow.columns[0] as Column);
}

/** An intake in which people's own cards are not born, so that it holds what others suggest. */
export function isInbox(workflow: Workflow, column: Column): boolean {
  return column.role === 'intake' && initialColumn(workflow, true) !== column;
}

export function countsWip(column: Column | undefined): boolean {
  return has(column, 'wip') && !has(column, 'done') && !has(column, 'deferred');
}

export function dispatches(column: Column): boolean {
  const idle = column.role === 'intake' || column.role === 'blocked';
  return !idle && !has(column, 'done') && !has(column, 'deferred');
}

export function allowsMove(from: Column, to: Column): boolean {
  return from === to || from.moves.length === 0 || from.moves.includes(to.slug);
}

function isFor({ types }: Playbook, type: CardType): boolean {
  return types.length === 0 || types.includes(type);
}

/** The playbooks that make a column an agent's, for one card type or for any. */
export function playbooksIn(workflow: Workflow, column: Column, type?: CardType): Playbook[] {
  if (!dispatches(column)) return [];
  return workflow.playbooks.filter(
    (playbook) =>
      (playbook.from === column.slug || playbook.working === column.slug) &&
      (!type || isFor(playbook, type)),
  );
}

/** A playbook runs here, or built work stands here and may need a fix. Only then do its tags count. */
export function runsRounds(workflow: Workflow, column: Column): boolean {
  const built = dispatches(column) && isPast(workflow, column, codeColumn(workflow));
  return built || playbooksIn(workflow, column).length > 0;
}
