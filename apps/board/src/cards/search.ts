import type { EntityManager } from 'typeorm';
import type { CardEntity } from './card.entity.js';

/** Scripts that put no space between words are searched character by character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}]){1,100}`, 'gu');

/** Split here and not by Postgres, whose idea of a letter depends on the database's locale. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .toLowerCase();
  return [...new Set(plain.match(WORD))];
}

export async function indexWords(db: EntityManager, { key, title, description }: CardEntity) {
  await db.query(
    `INSERT INTO card_words (card, words) VALUES ($1, array_to_tsvector($2::text[]))
     ON CONFLICT (card) DO UPDATE SET words = excluded.words`,
    [key, wordsOf(`${title} ${description}`)],
  );
}

/** A tsquery for cards that have every word, or one that begins with it. */
export function wordsQuery(query: string): string {
  return wordsOf(query)
    .slice(0, 32)
    .map((word) => `'${word}':*`)
    .join(' & ');
}
