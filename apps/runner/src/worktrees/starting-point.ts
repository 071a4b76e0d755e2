import { Refusal } from '#rpc';
import { segment } from '../disk/runner.folder.js';
import type { Mirror } from './mirror.js';

export const savedRefOf = (card: string, name: string) =>
  `refs/yardmaster/saved/${segment(card)}/${name}`;

/** Returns a commit that a job names: one that the last fetch brought, or the card's saved work. */
export async function requireCommit(mirror: Mirror, commit: string, card: string): Promise<string> {
  if (await mirror.has(commit)) return commit;
  await mirror.fetchRefs(savedRefOf(card, '*'));
  if (await mirror.has(commit)) return commit;
  throw new Refusal(
    'NOT_FOUND',
    'NO_SUCH_COMMIT',
    `No branch of ${mirror.repository.url} has the commit ${commit}; push it again, then run the card again.`,
  );
}
