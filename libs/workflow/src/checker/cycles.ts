import { HOPS } from '../hops/index.js';
import { columnOf, isClosed, playbooksIn } from '../model/columns.js';
import type { HopName } from '../model/decision.js';
import type { Column, Problem, Workflow } from '../model/workflow.js';

type Exits = (column: Column) => Column[];

/** Checks that no card can move in a cycle without a round or a person. */
export function* cycles(workflow: Workflow): Iterable<Problem> {
  const hopsExcept =
    (...excluded: HopName[]): Exits =>
    (column) =>
      HOPS.filter(({ name }) => !excluded.includes(name)).flatMap(
        (hop) => hop.route(workflow, column) ?? [],
      );
  // An epic whose children are done passes through work playbooks without a round.
  const passesThrough: Exits = (column) =>
    playbooksIn(workflow, column, 'epic')
      .filter(({ kind }) => kind === 'work')
      .map(({ from, working, to }) => columnOf(workflow, (from === column.slug && working) || to));

  const cycle =
    findCycle(workflow, hopsExcept('epic', 'close')) ??
    findCycle(workflow, (column) => [...hopsExcept('sendback')(column), ...passesThrough(column)]);
  if (cycle?.[0]) {
    yield {
      path: ['columns', workflow.columns.indexOf(cycle[0])],
      message: `Hops would take a card in a circle: ${cycle.map(({ name }) => name).join(' → ')}.`,
    };
  }
}

function findCycle({ columns }: Workflow, exitsOf: Exits): Column[] | undefined {
  const cleared = new Set(columns.filter(isClosed));
  function walk(column: Column, trail: Column[]): Column[] | undefined {
    if (trail.includes(column)) return [...trail.slice(trail.indexOf(column)), column];
    if (cleared.has(column)) return undefined;
    for (const next of exitsOf(column)) {
      const cycle = walk(next, [...trail, column]);
      if (cycle) return cycle;
    }
    cleared.add(column);
    return undefined;
  }
  return columns.reduce<Column[] | undefined>((found, each) => found ?? walk(each, []), undefined);
}
