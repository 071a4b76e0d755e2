import type { EntityManager } from 'typeorm';
import { noSuchCard } from '#service';
import { invalid, overLimit } from '../requests/refusals.js';
import type { CardEntity } from '../storage/card.entity.js';
import { descendantsOf, selectKeys } from '../storage/relatives.js';

const DEEPEST_NESTING = 8;

type Links = Pick<CardEntity, 'key' | 'project' | 'parent' | 'dependencies'>;

/**
 * Refuses a parent or dependencies that do not exist, nest too deep, or form a cycle. The links in
 * `card` need not be stored yet.
 */
export async function checkLinks(db: EntityManager, card: Links): Promise<void> {
  const { key, project, parent, dependencies } = card;
  const named = [...dependencies, ...(parent ? [parent] : [])];
  if (named.length === 0) return;
  if (named.includes(key)) throw invalid(`${key} cannot be its own parent or dependency.`);
  const found = await selectKeys(db, EXISTING, [project, named]);
  const missing = named.find((each) => !found.includes(each));
  if (missing !== undefined) throw noSuchCard(missing);

  const ancestors = await selectKeys(db, ANCESTORS, [parent]);
  if (ancestors.includes(key))
    throw invalid(`${parent} lies under ${key}, so it cannot be its parent.`);
  const deepest = (await descendantsOf(db, key)).at(-1);
  if (ancestors.length + 1 + (deepest ? deepest.depth + 1 : 0) > DEEPEST_NESTING) {
    throw overLimit(`Cards nest at most ${DEEPEST_NESTING} deep; choose a parent higher up.`);
  }
  const [cycle] = await selectKeys(db, CYCLE, [key, parent, dependencies]);
  if (cycle) {
    throw invalid(
      `That would make ${key} wait for itself, by way of its dependencies and family; drop a link.`,
    );
  }
}

const EXISTING = 'SELECT key FROM cards WHERE project = $1 AND key = ANY($2)';

const ANCESTORS = `
  WITH RECURSIVE line AS (
    SELECT key, parent FROM cards WHERE key = $1
    UNION SELECT cards.key, cards.parent FROM cards JOIN line ON cards.key = line.parent)
  SELECT key FROM line`;

/**
 * Finds a cycle of waits. Each card has a start and an end. Its start waits for the end of its
 * dependencies and, since it inherits theirs, for its parent's start. Its end waits for its own
 * start and its children's ends. Card $1 is taken to have the parent $2 and the dependencies $3.
 */
const CYCLE = `
  WITH RECURSIVE walk (from_end, key, is_end, moved) AS (
    SELECT is_end, $1::text COLLATE "C", is_end, false FROM (VALUES (true), (false)) AS side (is_end)
    UNION
    SELECT from_end, next.key, next.is_end, true
      FROM walk
      LEFT JOIN cards ON cards.key = walk.key AND walk.key <> $1
      CROSS JOIN LATERAL (
        SELECT unnest(CASE WHEN walk.key = $1 THEN $3::text[] ELSE cards.dependencies END) COLLATE "C", true
         WHERE NOT walk.is_end
        UNION ALL
        SELECT CASE WHEN walk.key = $1 THEN $2::text ELSE cards.parent END, false WHERE NOT walk.is_end
        UNION ALL
        SELECT walk.key, false WHERE walk.is_end
        UNION ALL
        SELECT child.key, true FROM cards child WHERE walk.is_end AND child.parent = walk.key AND child.key <> $1
        UNION ALL
        SELECT $1, true WHERE walk.is_end AND walk.key = $2
      ) AS next (key, is_end)
     WHERE next.key IS NOT NULL)
  SELECT key FROM walk WHERE moved AND key = $1 AND is_end = from_end LIMIT 1`;
