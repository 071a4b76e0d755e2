import {
  allowsMove,
  type Column,
  columnOf,
  HOPS,
  isSideColumn,
  revisionColumn,
  type Workflow,
} from '#workflow';

export const ARROW_KINDS = ['playbook', 'rejection', 'hop', 'move'] as const;
export type ArrowKind = (typeof ARROW_KINDS)[number];

/** An arrow joins two columns, which it names by their indexes in the workflow. */
export interface Arrow {
  kind: ArrowKind;
  from: number;
  to: number;
  /** The names of a hop arrow's hops. */
  hops: string[];
  /**
   * Set for a move that most columns allow. Such arrows are hidden until their source is pointed
   * at, because together they would hide the way to done.
   */
  common?: boolean;
}

/** An allowed move gets an arrow only where no playbook, rejection or hop shows that way already. */
export function arrowsOf(workflow: Workflow): Arrow[] {
  const { columns, playbooks, reviewChain } = workflow;
  const arrows = new Map<string, Arrow>();
  function add(kind: ArrowKind, source: Column, target: Column | undefined, hop?: string) {
    if (!target || target === source) return;
    const [from, to] = [columns.indexOf(source), columns.indexOf(target)];
    const keyOf = (each: ArrowKind) => `${each} ${from} ${to}`;
    if (kind === 'move' && ARROW_KINDS.some((each) => arrows.has(keyOf(each)))) return;
    const hops = arrows.get(keyOf(kind))?.hops ?? [];
    arrows.set(keyOf(kind), { kind, from, to, hops: hop ? [...hops, hop] : hops });
  }

  const at = (slug: string) => columnOf(workflow, slug);
  const judging = new Set(reviewChain.map(({ column }) => column));
  for (const { kind, from, working = from, to } of playbooks) {
    add('playbook', at(from), at(working));
    add('playbook', at(working), at(to));
    if (kind === 'review') judging.add(working);
  }
  const revision = revisionColumn(workflow);
  for (const column of columns) {
    if (judging.has(column.slug) || column.role === 'review') add('rejection', column, revision);
    for (const hop of HOPS) {
      const to = hop.route(workflow, column);
      if (to && allowsMove(column, to)) add('hop', column, to, hop.name);
    }
    for (const to of column.moves.map(at))
      add(to.role === 'revision' ? 'rejection' : 'move', column, to);
  }
  const common = columns.map(
    ({ slug }) => columns.filter(({ moves }) => moves.includes(slug)).length > columns.length / 2,
  );
  const sideColumns = columns.map(isSideColumn);
  return [...arrows.values()].map((arrow) => {
    const onward = arrow.to === arrow.from + 1 && !sideColumns[arrow.to];
    return { ...arrow, common: arrow.kind === 'move' && common[arrow.to] && !onward };
  });
}

/**
 * Assigns each arrow a lane. An arrow to the next column goes straight down, in lane 0. The others
 * go round the side: forward arrows on the right, backward ones on the left. Arrows of one kind
 * with one target share a lane, and so one line.
 */
export function withLanes(arrows: Arrow[]): (Arrow & { lane: number })[] {
  const bundleOf = ({ kind, from, to }: Arrow) => `${kind} ${to} ${from < to}`;
  const spans = new Map<string, { forward: boolean; top: number; bottom: number; lane: number }>();
  for (const arrow of arrows.filter(({ from, to }) => to !== from + 1)) {
    const { from, to } = arrow;
    const { top = to, bottom = to } = spans.get(bundleOf(arrow)) ?? {};
    const span = { top: Math.min(top, from), bottom: Math.max(bottom, from) };
    spans.set(bundleOf(arrow), { ...span, forward: from < to, lane: 0 });
  }
  const shortestFirst = [...spans.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  for (const span of shortestFirst) {
    const beside = shortestFirst.filter(
      ({ forward, top, bottom }) =>
        forward === span.forward && top <= span.bottom && bottom >= span.top,
    );
    const taken = new Set(beside.map(({ lane }) => lane));
    while (taken.has(span.lane)) span.lane += 1;
  }
  return arrows.map((arrow) => ({
    ...arrow,
    lane: arrow.to === arrow.from + 1 ? 0 : (spans.get(bundleOf(arrow))?.lane ?? 0),
  }));
}
