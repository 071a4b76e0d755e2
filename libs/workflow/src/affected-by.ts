import type { CardStatus, Relative } from './model/situation.js';

/** The part of a card that the rules for other cards can see. */
export interface Outline extends Omit<Relative, 'key'> {
  status: CardStatus;
  parent: string | null;
  dependencies: string[];
  wipPlace: string | null;
  waitsForWip: boolean;
  /** The ids of the card's live rounds. */
  liveRounds: string[];
}

export type Relation =
  /** The card's present parent, and its previous one. */
  | 'parents'
  | 'children'
  | 'descendants'
  /** The cards that depend on this one, and their descendants. */
  | 'dependents'
  /** The cards that this one's rounds have filed. */
  | 'filed'
  /** The first cards that wait for a WIP place. Each one that moves on wakes the next. */
  | 'wipWaiters';

/** Which other cards must be decided again after one has changed. `before` is unset for a new one. */
export function affectedBy(before: Outline | undefined, after: Outline): Relation[] {
  if (!before) return after.wipPlace ? ['parents', 'wipWaiters'] : ['parents'];
  const changed = (...fields: (keyof Outline)[]) =>
    fields.some((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));

  // A story that becomes an epic keeps its place's key, but counts toward the other limit.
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
