import { Need } from '#contracts/board/v1/card';
import type { Transaction } from '#database';
import type { Role } from '#identity';
import type { CardEntity } from '../cards/card.entity.js';
import { OPEN, QuestionEntity } from './question.entity.js';

const LONGEST_QUESTION = 4096;

/** The waiting reasons that only a person clears, each with the least role that can. */
const CLEARED_BY: Partial<Record<string, Role>> = {
  answer: 'member',
  loop: 'member',
  red: 'member',
  brief_limit: 'member',
  human_review: 'member',
  approval: 'approver',
  no_checks: 'approver',
  budget: 'owner',
};

/** Who is needed. What a person has put aside, or not yet begun, calls for nobody. */
export function roleNeeded(card: CardEntity): Role | null {
  const { waitingReason, parkedFor, pullRequest, closedAt, rounds, course } = card;
  if (card.archived) return null;
  if (card.openQuestions > 0 && !closedAt) return 'member';
  if (waitingReason === 'forge' && pullRequest?.problem) return 'owner';
  if (waitingReason === 'release_person') return 'approver';
  if (closedAt) return null;
  const handedOver =
    !parkedFor &&
    rounds.some(({ stint, phase }) => stint === course.stint - 1 && phase === 'finished');
  if (waitingReason === 'person') return handedOver ? 'member' : null;
  if (waitingReason === 'approval' && !card.unmerged) return 'member';
  return CLEARED_BY[waitingReason ?? ''] ?? null;
}

export async function needOf(tx: Transaction, card: CardEntity): Promise<Need> {
  const { project, key, title, needs, actions } = card;
  if (!needs) return Need.create({ project, card: key, title });
  const oldest =
    card.openQuestions > 0
      ? await tx.findOne(QuestionEntity, {
          where: { card: key, ...OPEN },
          order: { createdAt: 'ASC' },
        })
      : null;
  const question = oldest?.toMessage();
  return Need.create({
    ...{ project, card: key, title, actions, role: needs },
    reason: question ? 'answer' : (card.waitingReason ?? ''),
    message: card.waitingMessage ?? 'Waiting for a person to answer a question.',
    question: question && { ...question, text: question.text.slice(0, LONGEST_QUESTION) },
    commit: actions.includes('merge') ? card.pullRequest?.judgedCommit : undefined,
  });
}
