import type { GitError } from '#git';

const LONGEST_REASON = 1000;

/** Lines that git prints whatever the cause. Some of them wrongly blame access rights. */
const BOILERPLATE =
  /^(hint:|To |Cloning into|error: failed to push some refs|Please make sure you have|and the repository exists)/;
const NO_ACCESS =
  /authentication failed|could not read (username|password)|permission denied|returned error: 40[13]|host key verification failed|repository .*not found/i;
/** A partial clone cannot hand out what it has not downloaded itself. */
export const LACKS_OBJECTS = /promisor remote|lazy fetching disabled/i;

export const partialCloneRemedy = (remote: string) =>
  `run \`git config --unset remote.${remote}.partialclonefilter; git fetch --refetch ${remote}\` in it`;

/** Git's own reason, and whatever the remote or its hooks printed, on one line. */
function reasonOf({ stdout, stderr, message }: GitError): string {
  const rejection = /\[remote rejected\] \((.*)\)/.exec(stdout)?.[1];
  const said = stderr
    .split(/[\r\n]+/)
    .filter((line) => !BOILERPLATE.test(line))
    .map((line) => line.replace(/^(remote: ?|fatal: |error: )+/, ''))
    .join(' ')
    .replace(/\p{Cc}(\[[\d;]*[A-Za-z])?/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  const reason = [rejection, said].filter(Boolean).join(': ') || message;
  return Array.from(reason.replace(/\.$/, '')).slice(0, LONGEST_REASON).join('');
}

/** Returns the sentence for the card. Yardmaster retries the push by itself. */
export function pushFailure(branch: string, error: GitError): string {
  const reason = reasonOf(error);
  const then = 'and it goes on by itself';
  if (error.stdout.includes('[remote rejected]')) {
    return `The repository refused the push to ${branch} (${reason}); put that right there, ${then}.`;
  }
  return NO_ACCESS.test(error.stderr)
    ? `The server may not push to ${branch} (${reason}); give it write access to the repository, ${then}.`
    : `The push to ${branch} failed (${reason}); check that the server can reach the repository, ${then}.`;
}

export function unreachable(url: string, error: GitError): string {
  const remedy = LACKS_OBJECTS.test(error.stderr)
    ? `it is a partial clone, so ${partialCloneRemedy('origin')}`
    : NO_ACCESS.test(error.stderr)
      ? 'check that it is there, and that git on the server may read it without asking for a password'
      : 'check that it is there, and that the server can reach it';
  return `The repository ${url} cannot be read (${reasonOf(error)}); ${remedy}.`;
}

/** `command` is the CLI command that sets this base branch. */
export const missingBase = (branch: string, command: string) =>
  `The repository no longer has the base branch ${branch}; if it was renamed, run \`yardmaster ${command} --base BRANCH\`, or else push it again.`;
