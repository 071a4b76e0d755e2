import { Code, ConnectError } from '@connectrpc/connect';
import { forPage } from './page-words.js';

/** Returns a refusal's machine-readable reason, such as `WIP_LIMIT`. */
export function reasonOf(error: unknown) {
  return error instanceof ConnectError ? error.metadata.get('yardmaster-reason') : null;
}

/** True if optimistic locking refused a write, because its version was out of date. */
export const isStale = (error: unknown) => reasonOf(error) === 'STALE_VERSION';

/** True if the call got no answer from Yardmaster, so that a retry may succeed. */
export function isUnreachable(error: unknown) {
  const { code } = ConnectError.from(error);
  return [Code.Unknown, Code.Unavailable, Code.DeadlineExceeded].includes(code);
}

/** With no reason, these codes mean that a library could not encode or decode the call. */
const MALFORMED = [Code.Internal, Code.InvalidArgument, Code.Unimplemented];

export function sentenceOf(error: unknown) {
  const { code, rawMessage } = ConnectError.from(error);
  if (reasonOf(error)) return forPage(rawMessage);
  if (isUnreachable(error))
    return 'Yardmaster cannot be reached; check that it is running, then try again.';
  return MALFORMED.includes(code)
    ? 'Yardmaster could not read this request; check what you typed, or reload the page.'
    : rawMessage;
}
