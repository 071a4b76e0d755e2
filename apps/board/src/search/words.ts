import { overLimit } from '../requests/refusals.js';
import { wordsOf } from '../storage/word-index.js';

const MOST_WORDS = 32;

export function readWords(query: string): string[] {
  const words = wordsOf(query);
  if (words.length <= MOST_WORDS) return words;
  throw overLimit(`A search has at most ${MOST_WORDS} words, and this one has ${words.length}.`);
}

/** The number in a query that is nothing else, as "42" and "#42" are. */
export const numberIn = (query: string) => /^#?(\d{1,10})$/.exec(query.trim())?.[1];

const EXCERPT_CHARACTERS = 160;
const WORDS_BEFORE = 4;

/** The part of a text around the first word that begins with one of these. */
export function excerptOf(text: string, words: string[]): string {
  const matches = (part: string) =>
    wordsOf(part).some((own) => words.some((word) => own.startsWith(word)));
  const parts = text.split('\n').find(matches)?.trim().split(/\s+/) ?? [];
  const start = Math.max(0, parts.findIndex(matches) - WORDS_BEFORE);
  const rest = [...parts.slice(start, start + EXCERPT_CHARACTERS).join(' ')];
  const end = rest.length > EXCERPT_CHARACTERS ? '…' : '';
  return `${start > 0 ? '…' : ''}${rest.slice(0, EXCERPT_CHARACTERS).join('')}${end}`;
}
