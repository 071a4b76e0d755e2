import { ForgeError, type ForgeErrorKind } from '../forge-error.js';

/** GitHub's HTTP response. */
export interface Reply {
  status: number;
  headers: Record<string, string | number | undefined>;
  data: unknown;
}

interface ErrorBody {
  message?: string;
  errors?: (string | { type?: string; message?: string; field?: string; code?: string })[];
}

const LACKS_PERMISSION = /not accessible by|permission|must have \w+ (access|rights)/i;

/** An error reply from GitHub, which callers can inspect. */
export class GitHubError extends ForgeError {
  constructor(
    kind: ForgeErrorKind,
    sentence: string,
    readonly reply: Reply,
  ) {
    super(kind, sentence);
  }
}

export const answered = (error: unknown, ...statuses: number[]): error is GitHubError =>
  error instanceof GitHubError && statuses.includes(error.reply.status);

/** Quotes GitHub's message so that it fits into one sentence. */
export const quoted = (words: string) =>
  `"${words.replace(/\s+/g, ' ').trim().replace(/\.$/, '').slice(0, 500)}"`;

export const refusedSentence = (words: string) =>
  `GitHub refused with ${quoted(words)}; put that right on GitHub, then try again.`;

export const unreachable = (cause: string) =>
  new ForgeError('down', `GitHub is not answering (${cause}); Yardmaster keeps trying.`);

export function errorOf(reply: Reply): ForgeError {
  const { status, headers } = reply;
  const { message = `status ${status}`, errors = [] } = (reply.data ?? {}) as ErrorBody;
  const details = errors.map((error) => (typeof error === 'string' ? { message: error } : error));
  const words = details.map((d) => d.message ?? `${d.field} is ${d.code}`).join(' ') || message;
  // GraphQL reports errors with the status 200.
  const types = details.map(({ type }) => type);

  if (status >= 500) return unreachable(`status ${status}`);
  if (
    status === 429 ||
    types.includes('RATE_LIMITED') ||
    (status === 403 && /rate limit/i.test(words))
  ) {
    const time = retryTime(headers);
    const sentence = `GitHub's rate limit is used up; Yardmaster goes on at ${time.toISOString().slice(11, 19)} UTC.`;
    return new ForgeError('rate_limit', sentence, time);
  }
  if (status === 401) {
    const sentence = `GitHub does not accept the credential (${quoted(words)}), which may have expired; set a new one in the project's settings.`;
    return new GitHubError('credential', sentence, reply);
  }
  if (status === 403 || types.includes('FORBIDDEN')) {
    // GitHub also answers 403 for an archived repository, or an IP address that it blocks.
    if (!LACKS_PERMISSION.test(words))
      return new GitHubError('permission', refusedSentence(words), reply);
    const wanted = headers['x-accepted-github-permissions'];
    const sentence = `GitHub denies access with ${quoted(words)}; give the token or app the ${wanted ? `permission ${wanted}` : 'missing permission'}.`;
    return new GitHubError('permission', sentence, reply);
  }
  if (status === 404) {
    const sentence =
      'GitHub does not show that repository to this credential; check the address, and that the token or app has access to it.';
    return new GitHubError('permission', sentence, reply);
  }
  return new GitHubError('refused', refusedSentence(words), reply);
}

/** Reads the headers in the order that GitHub's documentation gives. */
function retryTime(headers: Reply['headers']) {
  const seconds = Number(headers['retry-after']);
  if (seconds > 0) return new Date(Date.now() + seconds * 1000);
  const reset = Number(headers['x-ratelimit-reset']) * 1000;
  const spent = headers['x-ratelimit-remaining'] === '0' && reset > Date.now();
  return new Date(spent ? reset : Date.now() + 60_000);
}
