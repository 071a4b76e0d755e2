import type { Migration } from '#database';

/**
 * A GIN index reads every card that has a word before it returns one, and a B-tree can stop early.
 * Earlier comments are split by ranges of letters, which do not depend on the database's locale.
 */
export const wordsMigration: Migration = {
  name: 'WordPlaces1798705100000',
  sql: String.raw`
    ALTER TABLE card_words RENAME TO old_words;
    CREATE TABLE card_words (
      card text COLLATE "C" NOT NULL REFERENCES cards,
      word text COLLATE "C" NOT NULL,
      place smallint NOT NULL,
      project text COLLATE "C" NOT NULL,
      number integer NOT NULL
    );
    INSERT INTO card_words
    SELECT key, word, CASE WHEN strpos(lower(normalize(title, NFKD)), word) > 0 THEN 1 ELSE 2 END,
           project, number
      FROM cards JOIN old_words ON card = key, unnest(tsvector_to_array(words)) word;
    INSERT INTO card_words
    SELECT DISTINCT key, found[1], 3, project, number
      FROM cards JOIN history ON card = key,
           regexp_matches(
             lower(regexp_replace(normalize(text, NFKD), '[\u0300-\u036f]', '', 'g')),
             '[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[0-9a-z\u00df-\u0dff\u0e80-\u1fff]{1,100}',
             'g') found
     WHERE kind IN ('comment', 'note', 'question', 'answer');
    DROP TABLE old_words;
    ALTER TABLE card_words ADD PRIMARY KEY (card, word, place);
    CREATE INDEX ON card_words (project, place, word, number DESC);
    CREATE INDEX ON cards (project, drawn_in, rank, key) WHERE type = 'epic' AND NOT archived`,
};
