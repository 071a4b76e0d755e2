import { GitError } from '#git';
import { Refusal } from '#refusal';
import { unreachable } from '../git/failures.js';

export type ForgeErrorKind = 'credential' | 'permission' | 'rate_limit' | 'down' | 'refused';

/** The message is one sentence for the card, with the cause and the remedy, and no credential. */
export class ForgeError extends Error {
  override readonly name = 'ForgeError';

  constructor(
    readonly kind: ForgeErrorKind,
    sentence: string,
    /** Set for a rate limit. Yardmaster sends the forge no request before this time. */
    readonly retryTime?: Date,
  ) {
    super(sentence);
  }

  /** The error clears without a person's help, and the failed call may have taken effect. */
  get isTransient(): boolean {
    return this.kind === 'down' || this.kind === 'rate_limit';
  }
}

/** An error of the repository or the forge. The card shows it, and Yardmaster retries. */
export type RemoteError = GitError | ForgeError;

export function asRemoteError(error: unknown): RemoteError {
  if (error instanceof GitError || error instanceof ForgeError) return error;
  throw error;
}

/** The sentence that a card shows for an error of the repository at `url`. */
export const describeError = (url: string, error: RemoteError) =>
  error instanceof GitError ? unreachable(url, error) : error.message;

/** Turns a ForgeError into an RPC's refusal. The caller may retry one that is transient. */
export function refuseForgeError(error: unknown): never {
  if (!(error instanceof ForgeError)) throw error;
  const code = error.isTransient ? 'UNAVAILABLE' : 'FAILED_PRECONDITION';
  throw new Refusal(code, 'FORGE', error.message);
}

/** Makes a `catch` handler that swallows a ForgeError of these kinds, and throws any other error. */
export function ignoring(...kinds: ForgeErrorKind[]) {
  return (error: unknown) => {
    if (error instanceof ForgeError && kinds.includes(error.kind)) return undefined;
    throw error;
  };
}
