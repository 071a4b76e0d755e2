import type { Migration } from '#database';

/** Each change of one row in one transaction takes longer than the last, so a mass move counts once. */
export const recountMigration: Migration = {
  name: 'Recount1798706100000',
  sql: `
    DROP TRIGGER count_moved_card ON cards;
    CREATE TRIGGER count_moved_card AFTER UPDATE OF drawn_in, archived ON cards FOR EACH ROW
      WHEN ((old.drawn_in, old.archived) <> (new.drawn_in, new.archived)
            AND current_setting('yardmaster.recounts', true) IS DISTINCT FROM 'on')
      EXECUTE FUNCTION count_moved_card()`,
};
