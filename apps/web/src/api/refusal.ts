import { Code, ConnectError } from '@connectrpc/connect';
import { forPage } from './page-words.js';

/** The word for programs, such as `WIP_LIMIT`. */
export function reasonOf(error: unknown) {
  return error instanceof ConnectError ? error.metadata.get('yardmaster-reason') : null;
}

export const isStale = (error: unknown) => reasonOf(error) === 'STALE_VERSION';

/** The call got no answer from Yardmaster, so a later one may fare better. */
export function isUnreachable(error: unknown) {
  const { code } = ConnectError.from(error);
  return [Code.Unknown, Code.Unavailable, Code.DeadlineExceeded].includes(code);
}

/** With no reason, these come from a library that could not write or read the call. */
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
