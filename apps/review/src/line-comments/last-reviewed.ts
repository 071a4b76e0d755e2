import type { EntityManager } from 'typeorm';
import type { CallerOf } from '#identity';

/** Sending comments is also a judgement, but is stamped after it: their commit is the one that was read. */
export async function lastReviewedCommit(
  db: EntityManager,
  card: string,
  { id, name }: CallerOf<'person'>,
): Promise<string | undefined> {
  const [latest] = await db.query<{ commit: string }[]>(
    `SELECT commit, send_time AS time, create_time FROM line_comments
      WHERE card = $1 AND author_id = $2 AND send_time IS NOT NULL
     UNION ALL
     SELECT commit, time, time FROM judgements WHERE card = $1 AND person = $3 AND commit IS NOT NULL
     ORDER BY time DESC, create_time DESC LIMIT 1`,
    [card, id, name],
  );
  return latest?.commit;
}
