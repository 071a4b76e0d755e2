import { type EntityManager, In } from 'typeorm';
import { HistoryEntity } from '../storage/history.entity.js';

/** More would not fit a model's context. An agent can still read older comments with its tools. */
const COMMENT_BYTES = 512 * 1024;

/** What agents wrote gets only a part of that, so that it does not bury what people wrote. */
const AGENT_BYTES = 64 * 1024;
const AGENT_COMMENTS = 20;

/** People's comments are served first, then those of keys and the board, and within each the latest. */
const FITTING = `
  SELECT id, sum(bytes) OVER (ORDER BY turn, id DESC) <= ${COMMENT_BYTES} AND (turn < 2 OR
    sum(bytes) OVER own <= ${AGENT_BYTES} AND count(*) OVER own <= ${AGENT_COMMENTS}) AS fits
  FROM (
    SELECT id, octet_length(text) AS bytes,
      CASE author ->> 'kind' WHEN 'person' THEN 0 WHEN 'agent' THEN 2 ELSE 1 END AS turn
    FROM history WHERE card = $1 AND kind IN ('comment', 'note')) said
  WINDOW own AS (PARTITION BY turn ORDER BY id DESC)`;

/** The oldest first. */
export async function commentsForBrief(db: EntityManager, card: string) {
  const sizes = await db.query<{ id: string; fits: boolean }[]>(FITTING, [card]);
  const ids = sizes.filter(({ fits }) => fits).map(({ id }) => id);
  const comments =
    ids.length > 0
      ? await db.find(HistoryEntity, { where: { id: In(ids) }, order: { id: 'ASC' } })
      : [];
  return { comments, moreComments: ids.length < sizes.length };
}
