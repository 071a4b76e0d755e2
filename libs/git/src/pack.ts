import type { Git } from './git.js';

/** Git gets slower beyond these counts. */
const MOST_LOOSE_OBJECTS = 2000;
const MOST_PACKS = 20;

/** Less than this is not worth packing, however small the repository. */
const LEAST_LOOSE_KIB = 1024;

/**
 * Git's own rule counts loose objects and ignores their size, so it lets every version of a large
 * lock file lie there whole. Measuring against what is packed keeps the cost of packing in
 * proportion to what has been fetched.
 */
export async function needsPacking(git: Git): Promise<boolean> {
  const counts = await git.run(['count-objects', '--verbose']);
  const count = (name: string) => Number(new RegExp(`^${name}: (\\d+)$`, 'm').exec(counts)?.[1]);
  return (
    count('count') > MOST_LOOSE_OBJECTS ||
    count('packs') > MOST_PACKS ||
    count('size') > Math.max(LEAST_LOOSE_KIB, count('size-pack') / 2)
  );
}
