import type { CardStatus, Relative } from './model/situation.js';

/** As much of a card as the rules for other cards can see. */
export interface Outline extends Omit<Relative, 'key'> {
  status: CardStatus;
  parent: string | null;
  dependencies: string[];
  wipPlace: string | null;
  waitsForWip: boolean;
  /** Their ids. */
  liveRounds: string[];
}

export type Relation =
  /** The parent that it has, and the one that it had. */
  | 'parents'
  | 'children'
  | 'descendants'
  /** The cards that depend on it, and their descendants. */
  | 'dependents'
  /** The cards that its rounds have filed. */
  | 'filed'
  /** The first of the cards that a WIP limit holds. Each that goes on affects the next. */
  | 'wipWaiters';

/** Which other cards must be decided again after one has changed. `before` is unset for a new one. */
export function affectedBy(before: Outline | undefined, after: Outline): Relation[] {
  if (!before) return after.wipPlace ? ['parents', 'wipWaiters'] : ['parents'];
  const changed = (...fields: (keyof Outline)[]) =>
    fields.some((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));

  // A story that becomes an epic keeps the name of its place, but under the other limit.
  const placeChanged = changed('wipPlace') || (!!after.wipPlace && changed('type'));

  const reasons: [Relation, boolean][] = [
    ['parents', changed('status', 'type', 'parent', 'rollup')],
    ['children', changed('column', 'archived')],
    ['descendants', changed('type', 'parent', 'tags', 'dependencies')],
    [
      'dependents',
      changed('status', 'finishedHead', 'baseBranch') ||
        (after.status === 'done' && changed('unmerged')),
    ],
    ['filed', before.liveRounds.some((id) => !after.liveRounds.includes(id))],
    ['wipWaiters', placeChanged || (before.waitsForWip && !after.waitsForWip)],
  ];
  return reasons.filter(([, affected]) => affected).map(([relation]) => relation);
}
