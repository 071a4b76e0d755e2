import type { Transaction } from '#database';
import type { CardEntity } from './card.entity.js';
import type { HistoryKind } from './event-types.js';
import type { HistoryEntity } from './history.entity.js';

/** Where a word can occur, the most important first. `card_words.place` counts these from 1. */
export const PLACES = ['title', 'description', 'comment'] as const;

/** The history entries that people and agents write, as opposed to those that the board records. */
export const COMMENT_KINDS: HistoryKind[] = ['comment', 'note', 'question', 'answer'];

/** Scripts that put no space between words are searched character by character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}]){1,100}`, 'gu');

/** Words are split here, because Postgres's idea of a letter depends on the database's locale. */
export function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .toLowerCase();
  return [...new Set(plain.match(WORD))];
}

/** SQL for a prefix match. It is a range, so that an index serves it whatever the value. */
export const beginsWith = (word: string) => `word >= ${word} AND word < ${word} || '\u{10FFFF}'`;

function add(tx: Transaction, card: CardEntity, place: (typeof PLACES)[number], text: string) {
  return tx.query(
    `INSERT INTO card_words (card, project, number, place, word)
        SELECT $1, $2, $3, $4, unnest($5::text[]) ON CONFLICT DO NOTHING`,
    [card.key, card.project, card.number, PLACES.indexOf(place) + 1, wordsOf(text)],
  );
}

export async function indexCard(tx: Transaction, card: CardEntity): Promise<void> {
  await tx.query('DELETE FROM card_words WHERE card = $1 AND place < 3', [card.key]);
  await add(tx, card, 'title', card.title);
  await add(tx, card, 'description', card.description);
}

export async function indexComments(tx: Transaction, card: CardEntity, entries: HistoryEntity[]) {
  for (const { kind, text } of entries)
    if (COMMENT_KINDS.includes(kind)) await add(tx, card, 'comment', text);
}
