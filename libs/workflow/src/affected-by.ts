import type { Relative, Standing } from './model/situation.js';

/** As much of a card as the rules for other cards can see. */
export interface Outline extends Omit<Relative, 'key'> {
  standing: Standing;
  parent: string | null;
  dependencies: string[];
  wipPlace: string | null;
  waitsForWip: boolean;
  /** Their ids. */
  liveRounds: string[];
}

export type Kin =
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
export function affectedBy(before: Outline | undefined, after: Outline): Kin[] {
  if (!before) return after.wipPlace ? ['parents', 'wipWaiters'] : ['parents'];
  const changed = (...fields: (keyof Outline)[]) =>
    fields.some((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));

  // A story that becomes an epic keeps the name of its place, but under the other limit.
  const placeChanged = changed('wipPlace') || (!!after.wipPlace && changed('type'));

  const reasons: [Kin, boolean][] = [
    ['parents', changed('standing', 'type', 'parent', 'rollup')],
    ['children', changed('column', 'archived')],
    ['descendants', changed('type', 'parent', 'tags', 'dependencies')],
    [
      'dependents',
      changed('standing', 'finishedHead', 'baseBranch') ||
        (after.standing === 'done' && changed('unmerged')),
    ],
    ['filed', before.liveRounds.some((id) => !after.liveRounds.includes(id))],
    ['wipWaiters', placeChanged || (before.waitsForWip && !after.waitsForWip)],
  ];
  return reasons.filter(([, affected]) => affected).map(([kin]) => kin);
}
