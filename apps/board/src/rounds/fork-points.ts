import type { Migration } from '#database';
import type { RoundEntity } from '../storage/round.entity.js';

const MOST_FORK_POINTS = 20;

export const forkPointsMigration: Migration = {
  name: 'ForkPoints1798736000000',
  sql: `ALTER TABLE rounds ADD fork_points text[] NOT NULL DEFAULT '{}'`,
};

/**
 * A round keeps each fork point that it reports, since it can report a new one and then fail to
 * push the work that starts there. They are passed to git, so anything but a commit id is dropped.
 */
export function noteForkPoint(round: RoundEntity, reported: string | undefined): void {
  if (!reported || !/^[0-9a-f]{40,64}$/.test(reported)) return;
  round.forkPoints = latestDistinct([...round.forkPoints, reported]);
}

/** The latest that these rounds reported, the oldest first. */
export function forkPointsOf(rounds: RoundEntity[]): string[] {
  return latestDistinct(rounds.flatMap(({ forkPoints }) => forkPoints));
}

function latestDistinct(commits: string[]): string[] {
  return [...new Set(commits.toReversed())].slice(0, MOST_FORK_POINTS).reverse();
}
