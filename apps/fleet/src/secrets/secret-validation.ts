import type { JobKind, SetSecretRequest } from '#contracts/fleet/v1/secret';
import { whyReserved } from '#job-environment';
import { Refusal } from '#refusal';
import type { SecretEntity } from './secret.entity.js';

/** The kinds of job that can get secrets, by the dispatcher's names, and the install that they share. */
export const JOB_KINDS: JobKind[] = [
  { name: 'work', title: 'Work rounds' },
  { name: 'read', title: 'Read rounds' },
  { name: 'review', title: 'Review rounds' },
  { name: 'check', title: 'Checks' },
  { name: 'deploy', title: 'Deploys' },
  { name: 'demo', title: 'Demo videos' },
  { name: 'install', title: 'Installs' },
];

/** These two limits keep a job's environment well within what the system allows. */
export const MOST_SECRETS = 50;
const LARGEST_BYTES = 16 * 1024;

/** A runner masks nothing shorter, because that would garble ordinary text. */
const SHORTEST = 8;

const NAME = /^[A-Z][A-Z0-9_]{0,127}$/;

const invalid = (reason: string, sentence: string) =>
  new Refusal('INVALID_ARGUMENT', reason, sentence);

export function checkName(name: string): void {
  if (NAME.test(name)) return;
  // The message leaves the name out, because a value may have been typed in its place.
  const sentence =
    "A secret's name is up to 128 capital letters, digits and underscores, and begins with a letter; choose one such as NPM_TOKEN.";
  throw invalid('NAME', sentence);
}

/** Strips the line break from a pasted or piped token. A multi-line PEM key needs its last one. */
export function readValue(given: string): string {
  const lines = given
    .replace(/^\uFEFF/, '')
    .split(/\r?\n/)
    .filter(Boolean);
  return lines.length === 1 ? lines.join('') : given;
}

/** Optimistic locking: nobody can read a value back, so one overwritten by mistake is lost. */
export function checkReplacement(
  { name, onlyNew, replaces }: SetSecretRequest,
  earlier: SecretEntity | null,
): void {
  if (onlyNew && earlier) {
    const sentence = `${name} exists already, and was set by ${earlier.setter}; replace it, or choose another name.`;
    throw new Refusal('ALREADY_EXISTS', 'SECRET_EXISTS', sentence);
  }
  if (!replaces || +replaces === earlier?.setTime.getTime()) return;
  const change = earlier ? `${earlier.setter} has set ${name}` : 'Somebody has removed this secret';
  const sentence = `${change} meanwhile; look at it again, then repeat your change.`;
  throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
}

export function checkSecret({ name, value, jobs }: SetSecretRequest): void {
  checkName(name);
  const because = whyReserved(name);
  if (because) {
    throw invalid('RESERVED', `${name} ${because}; choose another name, such as APP_${name}.`);
  }
  if (value.trim().length < SHORTEST) {
    const sentence = `A value of under ${SHORTEST} characters cannot be masked; use a longer one, or put it in the command if it is no secret.`;
    throw invalid('VALUE', sentence);
  }
  if (Buffer.byteLength(value) > LARGEST_BYTES) {
    throw invalid('LIMIT', 'The value is larger than the limit of 16 KiB; shorten it.');
  }
  // A NUL, or a byte that is not UTF-8, arrives as this character.
  if (value.includes('\uFFFD')) {
    throw invalid('VALUE', 'The value is not text; encode it as base64.');
  }
  const unknown = jobs.find((job) => !JOB_KINDS.some((kind) => kind.name === job));
  if (unknown !== undefined) throw chooseJobs(`There is no kind of job "${unknown}"`);
}

export function chooseJobs(cause: string): Refusal {
  const names = JOB_KINDS.map(({ name }) => name).join(', ');
  return invalid('JOBS', `${cause}; choose among ${names}.`);
}
