import { type EntityManager, In, MoreThan } from 'typeorm';
import { queryPrepared } from '#database';
import type { CardEntity } from '../storage/card.entity.js';
import { HistoryEntity } from '../storage/history.entity.js';
import type { QuestionEntity } from '../storage/question.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';

/** More comments would not fit a model's context. An agent can read older ones with its tools. */
const COMMENT_BYTES = 512 * 1024;

/** Agents' comments get only a part of that, so that they do not bury people's. */
const AGENT_BYTES = 64 * 1024;
const AGENT_COMMENTS = 20;

/** People's comments are served first, then those of keys and the board, and within each the latest. */
const COMMENTS_THAT_FIT = `
  SELECT id, sum(bytes) OVER (ORDER BY precedence, id DESC) <= ${COMMENT_BYTES} AND (precedence < 2 OR
    sum(bytes) OVER own <= ${AGENT_BYTES} AND count(*) OVER own <= ${AGENT_COMMENTS}) AS fits
  FROM (
    SELECT id, octet_length(text) AS bytes,
      CASE author ->> 'kind' WHEN 'person' THEN 0 WHEN 'agent' THEN 2 ELSE 1 END AS precedence
    FROM history WHERE card = $1 AND kind IN ('comment', 'note')) said
  WINDOW own AS (PARTITION BY precedence ORDER BY id DESC)`;

/** Reads the comments that fit into a brief, the oldest first. */
export async function commentsForBrief(db: EntityManager, card: string) {
  const sizes = await queryPrepared<{ id: string; fits: boolean }>(db, COMMENTS_THAT_FIT, [card]);
  const ids = sizes.filter(({ fits }) => fits).map(({ id }) => id);
  const comments =
    ids.length > 0
      ? await db.find(HistoryEntity, { where: { id: In(ids) }, order: { id: 'ASC' } })
      : [];
  return { comments, moreComments: ids.length < sizes.length };
}

/**
 * The actions that a person allowed after the round that asked had ended. Only the first round to
 * receive the answer gets one, so that an approval is never good for two actions.
 */
export async function allowedActions(
  db: EntityManager,
  { key, rounds }: CardEntity,
  { agent }: RoundEntity,
  questions: QuestionEntity[],
): Promise<string[]> {
  const allowed = questions.filter((question) => question.allowed);
  if (allowed.length === 0) return [];
  const own = rounds.filter((round) => round.agent === agent);
  const heard = Math.max(...own.map((round) => round.heard));
  const unheard = await db.findBy(HistoryEntity, { card: key, message: MoreThan(heard) });
  return allowed
    .filter((question) => {
      const ended = own.find(({ id }) => id === question.round)?.endedAt;
      const answer = unheard.find(({ reply }) => reply?.request === question.id);
      return ended && answer && answer.time > ended;
    })
    .map(({ text }) => text);
}
