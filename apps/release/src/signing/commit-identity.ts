import type { Identity } from '#git';
import { Refusal } from '#refusal';

const LONGEST_IDENTITY = 300;
const IDENTITY =
  /^"?([^<>\p{Cc}]*?[\p{L}\p{N}][^<>\p{Cc}]*?)"? *<([^<>@\s\p{Cc}]+@[^<>@\s\p{Cc}]+)>$/u;

const WHO = String.raw`[^<>\n]* <[^<>\n]*> \d+ [+-]\d{4}`;
const COMMIT = new RegExp(
  String.raw`^tree [0-9a-f]{40}\n(?:parent [0-9a-f]{40}\n)*author ${WHO}\ncommitter (${WHO})\n(?:encoding [\w-]+\n)?\n[^\0]*$`,
);

/** Returns nothing unless the text is a name and an address that a commit can carry. */
export function parseIdentity(text: string): Identity | undefined {
  const [, name, email] = (text.length <= LONGEST_IDENTITY && IDENTITY.exec(text.trim())) || [];
  return name && email ? { name: name.trim(), email } : undefined;
}

/** Reads what somebody has typed as the commit author. Null stands for the default. */
export function readCommitAuthor(typed: string): Identity | null {
  if (!typed.trim()) return null;
  const identity = parseIdentity(typed);
  if (identity) return identity;
  const sentence = `The commit author is a name and an address, in one line of at most ${LONGEST_IDENTITY} characters; write it like "Shop Bot <bot@example.com>".`;
  throw new Refusal('INVALID_ARGUMENT', 'COMMIT_AUTHOR', sentence);
}

/**
 * Returns the committer of an unsigned commit object, as "Name <email>". It returns nothing for any
 * other text, such as a tag, whose signature would be valid under the same key.
 */
export function committerOf(object: string): string | undefined {
  return COMMIT.exec(object)?.[1]?.replace(/ \d+ [+-]\d{4}$/, '');
}
