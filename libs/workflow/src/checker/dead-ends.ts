import { allowsMove, columnOf, has, initialColumn, takesFinishedWork } from '../model/columns.js';
import type { Column, Problem, Workflow } from '../model/workflow.js';

/** Checks that a card of any type can reach done from every column. */
export function* deadEnds(workflow: Workflow): Iterable<Problem> {
  const { columns, reviewChain } = workflow;
  if (!columns.some(takesFinishedWork)) {
    yield { path: ['columns'], message: 'No card can reach done: give a column the flag done.' };
    return;
  }
  for (const [index, column] of columns.entries()) {
    if (column.role === 'blocked' || has(column, 'done')) continue;
    if (![...reachableFrom(workflow, column)].some(takesFinishedWork)) {
      const message = `${column.name} is a dead end: no allowed moves lead from it to a done column.`;
      yield { path: ['columns', index, 'moves'], message };
    }
  }

  const initial = [true, false].map((byPerson) =>
    reachableFrom(workflow, initialColumn(workflow, byPerson)),
  );
  for (const [index, { column, types }] of reviewChain.entries()) {
    const stage = columnOf(workflow, column);
    if (has(stage, 'done') || !initial.every((reachable) => reachable.has(stage))) {
      const message = `No ${types.join(' or ')} can reach done: it must first pass ${stage.name}, and no allowed moves lead through there.`;
      yield { path: ['reviewChain', index], message };
    }
  }
}

function reachableFrom({ columns }: Workflow, start: Column): Set<Column> {
  const reached = new Set([start]);
  for (const from of reached) {
    if (has(from, 'done')) continue;
    for (const to of columns) {
      if (to.role !== 'blocked' && !has(to, 'deferred') && allowsMove(from, to)) reached.add(to);
    }
  }
  return reached;
}
