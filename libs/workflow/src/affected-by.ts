import type { Relative } from './model/situation.js';
import type { WipPlace } from './model/wip.js';

/** As much of a card as the rules for other cards can see. */
export interface Outline extends Omit<Relative, 'key'> {
  parent: string | null;
  dependencies: string[];
  wipPlace?: WipPlace;
  hasLiveRound: boolean;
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
  | 'wip_waiters';

/** Which other cards must be decided again after one has changed. `before` is unset for a new one. */
export function affectedBy(before: Outline | undefined, after: Outline): Kin[] {
  const changed = (...fields: (keyof Outline)[]) =>
    fields.some((field) => JSON.stringify(before?.[field]) !== JSON.stringify(after[field]));
  if (!before) return after.wipPlace ? ['parents', 'wip_waiters'] : ['parents'];

  const reasons: [Kin, boolean][] = [
    ['parents', changed('column', 'archived', 'type', 'parent')],
    ['children', changed('column', 'archived')],
    ['descendants', changed('type', 'parent', 'tags', 'dependencies')],
    ['dependents', changed('column', 'archived', 'unmerged')],
    ['filed', before.hasLiveRound && !after.hasLiveRound],
    ['wip_waiters', changed('wipPlace')],
  ];
  return reasons.filter(([, affected]) => affected).map(([kin]) => kin);
}
