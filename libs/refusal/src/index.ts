import type { status } from '@grpc/grpc-js';

export type RefusalCode = Exclude<keyof typeof status, 'OK'>;

/**
 * An error meant for the caller: a status code, a reason for programs, and one sentence with the
 * cause and the remedy.
 */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: RefusalCode,
    readonly reason: string,
    sentence: string,
    /** Set by a rate limit. */
    readonly retryAfterSeconds?: number,
  ) {
    super(sentence);
  }

  /**
   * Whether the same call may succeed later: the peer could not be reached, failed, or asks for a
   * pause.
   */
  get retryable(): boolean {
    if (this.retryAfterSeconds !== undefined) return true;
    return ['UNAVAILABLE', 'DEADLINE_EXCEEDED', 'INTERNAL', 'CANCELLED'].includes(this.code);
  }
}

/** Refuses an unconfirmed request that has warnings. The caller may then repeat it as confirmed. */
export function checkConfirmed(confirmed: boolean, warnings: string[]): void {
  if (confirmed || warnings.length === 0) return;
  const sentence = `${warnings.join(' ')} Confirm to go on anyway.`;
  throw new Refusal('FAILED_PRECONDITION', 'UNCONFIRMED', sentence);
}

/** Optimistic locking, which guards against a lost update. A caller that names no version takes that risk. */
export function checkVersion(seen: number | undefined, present: number, what: string): void {
  if (seen === undefined || seen === present) return;
  const sentence = `${what} has changed since you read it; look at it again, then repeat your change.`;
  throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
}
