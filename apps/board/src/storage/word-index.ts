import type { Transaction } from '#database';
import { wordsOf } from '../search/words.js';
import type { CardEntity } from './card.entity.js';
import type { HistoryEntity, HistoryKind } from './history.entity.js';

/** Where a word can stand, the weightiest first. `card_words.place` counts these from 1. */
export const PLACES = ['title', 'description', 'comment'] as const;

/** What people and agents have said, as against what the board has recorded. */
export const COMMENT_KINDS: HistoryKind[] = ['comment', 'note', 'question', 'answer'];

/** SQL: the row's word begins with that one. A range, which an index serves whatever the value. */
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

export async function indexComments(
  tx: Transaction,
  card: CardEntity,
  entries: HistoryEntity[],
): Promise<void> {
  for (const { kind, text } of entries)
    if (COMMENT_KINDS.includes(kind)) await add(tx, card, 'comment', text);
}
