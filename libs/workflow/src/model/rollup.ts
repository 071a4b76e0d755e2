import { type Rollup, type Situation, statusOf } from './situation.js';

/** Counts a parent's leaves. Archived and deferred children are left out, with all below them. */
export function rollupOf({ workflow, family }: Situation): Rollup | null {
  if (family.children.length === 0) return null;
  const sum = { done: 0, total: 0 };
  for (const child of family.children) {
    const status = statusOf(workflow, child);
    if (status === 'archived' || status === 'deferred') continue;
    const leaves = child.rollup?.total ? child.rollup : { done: +(status === 'done'), total: 1 };
    sum.done += leaves.done;
    sum.total += leaves.total;
  }
  return sum;
}
