import type { EntityManager } from 'typeorm';
import {
  type Actor,
  type Column,
  columnOf,
  findColumn,
  has,
  type Move,
  type Problem,
  withRole,
  type Workflow,
} from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { Principal } from '../reconcile/principal.js';
import { CardEntity } from '../storage/card.entity.js';
import type { ProjectEntity } from '../storage/project.entity.js';
import { emptyColumn } from './empty-column.js';

export type Successors = Record<string, string>;

function removedColumns(before: Workflow, after: Workflow): Column[] {
  return before.columns.filter(({ slug }) => !findColumn(after, slug));
}

/** Removed columns that hold cards, and have no successor to take them. */
export async function missingSuccessors(
  db: EntityManager,
  { key: project, workflow }: ProjectEntity,
  after: Workflow,
  successors: Successors,
) {
  const problems: Problem[] = [];
  for (const { slug, name } of removedColumns(workflow, after)) {
    if (Object.hasOwn(successors, slug)) continue;
    const count = await db.countBy(CardEntity, { project, column: slug, archived: false });
    const cards = count === 1 ? 'a card' : `${count} cards`;
    const message = `${name} holds ${cards}; say where they go (on the command line, --move-cards ${slug}=SLUG).`;
    if (count > 0) problems.push({ path: ['columns'], message });
  }
  return problems;
}

/** The new workflow with the removed columns still in place, for use while they hold cards. */
export function inTransition(before: Workflow, after: Workflow): Workflow {
  const columns = [...after.columns];
  for (const column of removedColumns(before, after)) {
    const left = before.columns[before.columns.indexOf(column) - 1];
    const flags = column.flags.filter((flag) => ['done', 'deferred', 'wip'].includes(flag));
    const at = columns.findIndex(({ slug }) => slug === left?.slug) + 1;
    columns.splice(at, 0, { ...column, flags, role: undefined, moves: [] });
  }
  return { ...after, columns };
}

export function moveOut(workflow: Workflow, slug: string, successors: Successors, by: Actor): Move {
  const to = columnOf(workflow, successors[slug] ?? '');
  return { from: columnOf(workflow, slug), to, by, cause: 'column_removed', overrideWip: true };
}

/** Moves the cards of removed columns to their successors, through the gates, and sets the workflow. */
export async function switchWorkflow(
  board: BoardTransaction,
  principal: Principal,
  after: Workflow,
  successors: Successors,
) {
  const { tx, project } = board;
  const before = project.workflow;
  project.workflow = inTransition(before, after);
  await tx.query('SET LOCAL yardmaster.recounts = on');
  for (const column of removedColumns(before, after)) {
    const where = { project: project.key, column: column.slug };
    if (Object.hasOwn(successors, column.slug)) {
      const move = moveOut(project.workflow, column.slug, successors, principal.actor);
      await emptyColumn(board, move, principal.author);
    }
    // An archived card must be neither more nor less done than it was.
    const equivalent = after.columns.find((each) => has(each, 'done') === has(column, 'done'));
    await tx.update(CardEntity, where, { column: equivalent?.slug, drawnIn: equivalent?.slug });
  }
  project.workflow = after;
  await tx.query(
    `UPDATE cards SET drawn_in = coalesce(CASE WHEN parked_for IS NOT NULL THEN $2 END, column_slug)
      WHERE project = $1 AND (parked_for IS NOT NULL OR drawn_in <> column_slug)`,
    [project.key, withRole(after, 'blocked')?.slug],
  );
  await recount(tx, project.key);
}

/** Counts the columns' cards once, in place of the trigger, and then turns the trigger back on. */
async function recount(tx: EntityManager, project: string): Promise<void> {
  await tx.query('DELETE FROM column_counts WHERE project = $1', [project]);
  await tx.query(
    `INSERT INTO column_counts SELECT project, drawn_in, count(*) FROM cards
      WHERE project = $1 AND NOT archived GROUP BY project, drawn_in`,
    [project],
  );
  await tx.query('SET LOCAL yardmaster.recounts = off');
}
