import { type EntityManager, MoreThan } from 'typeorm';
import type { CardEntity } from '../storage/card.entity.js';
import { HistoryEntity } from '../storage/history.entity.js';
import type { QuestionEntity } from '../storage/question.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';

/**
 * What a person allowed this round's agent too late for the round that asked. Only the first round
 * to hear the answer gets it, so that one approval is never good for two actions.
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
