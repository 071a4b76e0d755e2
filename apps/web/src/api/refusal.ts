import { Code, ConnectError } from '@connectrpc/connect';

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

export function sentenceOf(error: unknown) {
  return isUnreachable(error) && !reasonOf(error)
    ? 'Yardmaster cannot be reached; check that it is running, then try again.'
    : ConnectError.from(error).rawMessage;
}
