/** The most that GitHub gives at once. */
export const PAGE_SIZE = 100;

/** Of a log or a review, which go into an agent's brief. */
export const TEXT_LIMIT_BYTES = 16 * 1024;

const DEADLINE_MS = 30_000;

export const fetchInTime: typeof fetch = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(DEADLINE_MS) });
