import { GitError } from '#git';
import { ForgeError } from '../forges/forge-error.js';
import { pushFailure } from '../git/failures.js';
import { Mirror } from '../git/mirror.js';
import { push } from '../git/push.js';

// The refs that Yardmaster names itself, as opposed to the branches of cards.

export const savedRefsOf = (card: string) => `refs/yardmaster/saved/${card}/`;

/** A runner ends the ref's name with the card's uid, after an underscore. Earlier ones did not. */
export const isSavedBy = (uid: string, ref: string) => (/_(\w+)$/.exec(ref)?.[1] ?? uid) === uid;

/** For a ref that Yardmaster itself names. A failure is a ForgeError with the remote's words. */
export async function pushRef(mirror: Mirror, commit: string, ref: string, { force = false } = {}) {
  await push(mirror, force ? ['--force'] : [], `${commit}:${ref}`).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new ForgeError('refused', pushFailure(ref.replace('refs/heads/', ''), error));
  });
}
