import { HOPS } from '../hops/index.js';
import { columnOf, has, playbooksIn } from '../model/columns.js';
import type { HopName } from '../model/decision.js';
import type { Column, Workflow } from '../model/workflow.js';
import type { Problem } from './problem.js';

type Exits = (column: Column) => Column[];

/** No card can go round and round without a round or a person. */
export function* circles(workflow: Workflow): Iterable<Problem> {
  const hopsExcept =
    (...excluded: HopName[]): Exits =>
    (column) =>
      HOPS.filter(({ name }) => !excluded.includes(name)).flatMap(
        (hop) => hop.route(workflow, column) ?? [],
      );
  // An epic whose children are done passes through work playbooks for free.
  const passesThrough: Exits = (column) =>
    playbooksIn(workflow, column, 'epic')
      .filter(({ kind }) => kind === 'work')
      .map(({ from, working, to }) => columnOf(workflow, (from === column.slug && working) || to));

  const circle =
    findCircle(workflow, hopsExcept('epic', 'close')) ??
    findCircle(workflow, (column) => [...hopsExcept('sendback')(column), ...passesThrough(column)]);
  if (circle?.[0]) {
    yield {
      path: ['columns', workflow.columns.indexOf(circle[0])],
      message: `Hops would take a card in a circle: ${circle.map(({ name }) => name).join(' → ')}.`,
    };
  }
}

function findCircle({ columns }: Workflow, exitsOf: Exits): Column[] | undefined {
  const cleared = new Set(columns.filter((each) => has(each, 'done') || has(each, 'deferred')));
  function walk(column: Column, trail: Column[]): Column[] | undefined {
    if (trail.includes(column)) return [...trail.slice(trail.indexOf(column)), column];
    if (cleared.has(column)) return undefined;
    for (const next of exitsOf(column)) {
      const circle = walk(next, [...trail, column]);
      if (circle) return circle;
    }
    cleared.add(column);
    return undefined;
  }
  return columns.reduce<Column[] | undefined>((found, each) => found ?? walk(each, []), undefined);
}
