import { Refusal } from '#rpc';
import type { Mirror } from './mirror.js';

/** Returns a commit that a job names, once it is sure that the last fetch brought it. */
export async function requireCommit(mirror: Mirror, commit: string): Promise<string> {
  if (await mirror.has(commit)) return commit;
  throw new Refusal(
    'NOT_FOUND',
    'NO_SUCH_COMMIT',
    `No branch of ${mirror.repository.url} has the commit ${commit}; push it again, then run the card again.`,
  );
}
