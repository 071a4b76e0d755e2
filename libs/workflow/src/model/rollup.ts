import { type Rollup, type Situation, standingOf } from './situation.js';

/** Counts a parent's leaves. Archived and deferred children are left out, with all below them. */
export function rollupOf({ workflow, family }: Situation): Rollup | null {
  if (family.children.length === 0) return null;
  const sum = { done: 0, total: 0 };
  for (const child of family.children) {
    const standing = standingOf(workflow, child);
    if (standing === 'archived' || standing === 'deferred') continue;
    const leaves = child.rollup?.total ? child.rollup : { done: +(standing === 'done'), total: 1 };
    sum.done += leaves.done;
    sum.total += leaves.total;
  }
  return sum;
}
