import { snakeCase } from '#names';
import { Refusal } from '#refusal';
import { CARD_TYPES, findColumn, PRIORITIES, slugOf, tagSchema, type Workflow } from '#workflow';
import { invalid, overLimit } from './refusals.js';

const TITLE_CHARACTERS = 500;
const TEXT_BYTES = 256 * 1024;
const MOST_ITEMS = 100;

export function readTitle(given: string): string {
  // Counting the characters of megabytes would take many times their size in memory.
  if (given.length > TEXT_BYTES) {
    throw overLimit(`A title has at most ${TITLE_CHARACTERS} characters; shorten it.`);
  }
  const title = given.replace(/\s+/g, ' ').trim();
  if (!title) throw invalid('A card needs a title.');
  const { length } = [...title];
  if (length <= TITLE_CHARACTERS) return title;
  throw overLimit(
    `A title has at most ${TITLE_CHARACTERS} characters, and this one has ${length}.`,
  );
}

/** `what` begins a sentence: "A description". */
export function readText(given: string, what: string, { required = false } = {}): string {
  const text = given.replaceAll('\r\n', '\n');
  if (required && !text.trim()) throw invalid(`${what} needs some text.`);
  const bytes = Buffer.byteLength(text);
  if (bytes <= TEXT_BYTES) return text;
  throw overLimit(`${what} holds at most 256 KiB, and this one has ${bytes} bytes.`);
}

/** A NUL, or a byte that is not UTF-8, arrives as U+FFFD. `what` begins a sentence. */
export function checkIsText(given: string, what: string): void {
  if (!given.includes('\uFFFD')) return;
  throw invalid(`${what} has a NUL or a byte that is not UTF-8; take it out.`);
}

export function readList(given: string[], what: string): string[] {
  const items = [...new Set(given.map((item) => item.trim()).filter(Boolean))];
  readText(items.join(''), `The list of ${what}`);
  if (items.length <= MOST_ITEMS) return items;
  throw overLimit(`There can be at most ${MOST_ITEMS} ${what}, and these are ${items.length}.`);
}

export function readTags(given: string[]): string[] {
  const lowered = given.map((tag) => tag.toLowerCase());
  const tags = readList(lowered, 'tags');
  const wrong = tags.find((tag) => !tagSchema.safeParse(tag).success);
  if (wrong === undefined) return tags;
  throw invalid(`"${wrong}" is no tag; use up to 64 letters, digits and ._:=/- with no spaces.`);
}

export function readChoice<T extends string>(
  given: string,
  what: string,
  choices: readonly T[],
): T {
  const choice = choices.find((each) => each === given.trim().toLowerCase());
  if (choice) return choice;
  throw invalid(`There is no ${what} "${given}"; choose one of: ${choices.join(', ')}.`);
}

export const readType = (given: string) => readChoice(given || 'story', 'card type', CARD_TYPES);
export const readPriority = (given: string) =>
  readChoice(given || 'normal', 'priority', PRIORITIES);

export function readColumn(workflow: Workflow, given: string) {
  const column = findColumn(workflow, given) ?? findColumn(workflow, slugOf(given));
  if (column) return column;
  const slugs = workflow.columns.map(({ slug }) => slug).join(', ');
  const sentence = `There is no column "${given}"; choose one of: ${slugs}.`;
  throw new Refusal('NOT_FOUND', 'NO_COLUMN', sentence);
}

/** Scopes an idempotency key to its caller, so that two programs cannot collide. */
export function readRequestId(callerId: string, given: string): string | null {
  if (given.length > 200) throw overLimit('A request id has at most 200 characters.');
  return given ? `${callerId} ${given}` : null;
}

/** Returns the known fields that an update mask names. A mask spells them in snake case. */
export function maskedFields<Field extends string>(mask: string[] | undefined, known: Field[]) {
  const names = known.map(snakeCase);
  if (!mask?.length) {
    throw invalid(`Name the fields to change in the update mask: ${names.join(', ')}.`);
  }
  const paths = mask.map((path) => readChoice(snakeCase(path), 'field', names));
  return known.filter((field) => paths.includes(snakeCase(field)));
}
