import type { Migration } from '#database';

/** Counting a long column would make a board's load grow with its project. */
export const countsMigration: Migration = {
  name: 'ColumnCounts1798704000000',
  sql: `
    CREATE TABLE column_counts (
      project text COLLATE "C" NOT NULL,
      slug text NOT NULL,
      cards integer NOT NULL,
      PRIMARY KEY (project, slug)
    );

    CREATE FUNCTION count_new_cards() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
      INSERT INTO column_counts
      SELECT project, drawn_in, count(*) FROM added WHERE NOT archived GROUP BY project, drawn_in
      ON CONFLICT (project, slug) DO UPDATE SET cards = column_counts.cards + excluded.cards;
      RETURN NULL;
    END $$;
    CREATE TRIGGER count_new_cards AFTER INSERT ON cards REFERENCING NEW TABLE AS added
      FOR EACH STATEMENT EXECUTE FUNCTION count_new_cards();

    CREATE FUNCTION count_moved_card() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
      IF NOT old.archived THEN
        UPDATE column_counts SET cards = cards - 1 WHERE project = old.project AND slug = old.drawn_in;
      END IF;
      IF NOT new.archived THEN
        INSERT INTO column_counts VALUES (new.project, new.drawn_in, 1)
        ON CONFLICT (project, slug) DO UPDATE SET cards = column_counts.cards + 1;
      END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER count_moved_card AFTER UPDATE OF drawn_in, archived ON cards FOR EACH ROW
      WHEN ((old.drawn_in, old.archived) <> (new.drawn_in, new.archived))
      EXECUTE FUNCTION count_moved_card();

    INSERT INTO column_counts
    SELECT project, drawn_in, count(*) FROM cards WHERE NOT archived GROUP BY project, drawn_in`,
};
