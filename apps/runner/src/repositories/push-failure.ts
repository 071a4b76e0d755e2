import { stripVTControlCharacters } from 'node:util';
import type { Repository } from '#contracts/release/v1/repository';
import type { GitError } from '#git';
import { Refusal } from '#refusal';
import { HeldBack, NeedsPerson } from './held-back.js';

const LONGEST_QUOTE = 700;

const NO_ACCESS =
  /permission denied|permission to .* denied|insufficient permission|access denied|authentication failed|could not read username|not authori[sz]ed|read.only|returned error: 40[13]|unable to create temporary object directory|service not enabled/i;
const TOO_LARGE = /HTTP 413|exceeds maximum allowed size/i;

/** Refusals that no agent can mend, each with what a person has to do. */
const NEEDS_PERSON: [cause: RegExp, remedy: string][] = [
  // `fix` and `fix/c-1` cannot both exist.
  [
    /exists; cannot create|directory file conflict/,
    'rename or delete the branch that is in the way',
  ],
  [/branch is currently checked out/, 'switch that checkout to another branch'],
];

/** With these reasons git rejects a push for a cause that has nothing to do with the commits. */
const TRANSIENT = /failed to (lock|update ref|write)|cannot lock|unpacker error/;

/** Quotes the repository's own words, and names the remedy that fits their cause. */
export function pushFailure(error: GitError, ref: string, { url, forge }: Repository): Refusal {
  const { stdout, stderr, message } = error;
  const rejection = /\t\[remote rejected\] \((.*)\)$/m.exec(stdout)?.[1];
  const reason = rejection ?? /\t\[rejected\] \((.*)\)$/m.exec(stdout)?.[1] ?? causeOf(error);
  const said = [...stderr.matchAll(/^remote: (.*\S)/gm)].map(([, line]) => line).join(' ');
  const words = quote(said ? `${said} [${reason}]` : reason);
  const name = ref.replace('refs/heads/', '');
  const failed = (remedy: string) =>
    `The push of ${name} to ${url} failed (${words}); the work is kept on the runner, so ${remedy}, then run the card again.`;

  const [, task] = NEEDS_PERSON.find(([cause]) => cause.test(stdout + stderr)) ?? [];
  if (task) return new NeedsPerson('FAILED_PRECONDITION', 'PUSH_FAILED', failed(task));
  if ((rejection && !TRANSIENT.test(rejection)) || TOO_LARGE.test(stderr)) {
    return new HeldBack({
      problem: `The repository refused the push of ${name} (${words})`,
      fix: 'mend what the repository objects to, or say that a person must change its rules',
      mayBeHistory: true,
    });
  }
  const access =
    forge === 'git'
      ? "let the runner's user push there"
      : "give the credential in the project's settings the right to push";
  const remedy = NO_ACCESS.test(stderr || message)
    ? access
    : 'see that it can reach the repository';
  return new Refusal('ABORTED', 'PUSH_FAILED', failed(remedy));
}

/** When ssh fails, git's own error only says that it could not read, and ssh has said why before. */
function causeOf({ stderr, message }: GitError): string {
  return /^(.*\S)\s+fatal: Could not read from remote/m.exec(stderr)?.[1] ?? message;
}

/** Keeps the start and the end, since a hook may give its reason before a long text or after it. */
function quote(text: string): string {
  const line = stripVTControlCharacters(text).replace(/[\s\p{Cc}]+/gu, ' ');
  if (line.length <= LONGEST_QUOTE) return line.trim();
  return `${line.slice(0, LONGEST_QUOTE / 2)} … ${line.slice(-LONGEST_QUOTE / 2)}`;
}
