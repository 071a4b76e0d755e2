import type { EntityManager } from 'typeorm';
import { Need } from '#contracts/board/v1/card';
import type { Role } from '#identity';
import { codeColumn, columnOf, isPast, mergesHere, type Workflow } from '#workflow';
import type { CardEntity } from '../storage/card.entity.js';
import { OPEN, QuestionEntity } from '../storage/question.entity.js';
import type { CardSituation } from '../storage/situation-reader.js';

const LONGEST_QUESTION = 4096;

/** The waiting reasons that only a person clears, each with the least role that can. */
const CLEARED_BY: Partial<Record<string, Role>> = {
  answer: 'member',
  loop: 'member',
  intervention: 'member',
  red: 'member',
  base_failed: 'member',
  unfinished: 'member',
  brief_limit: 'member',
  human_review: 'member',
  dependency_shelved: 'member',
  children_shelved: 'member',
  suggestion: 'member',
  move_not_allowed: 'member',
  review_chain: 'member',
  approval: 'approver',
  approver: 'approver',
  no_checks: 'approver',
  rejected: 'approver',
  outside_commit: 'approver',
  budget: 'owner',
  sign_in: 'owner',
  host_refused: 'owner',
};

const LEFT_TO_PERSON = ['run', 'stopped', 'person', 'assignee', 'deferred'];

export const isLeftToPerson = ({ needs, waitingReason }: CardEntity) =>
  !needs && LEFT_TO_PERSON.includes(waitingReason ?? '');

/** The least role of the person who must act. A card that a person has put aside needs nobody. */
export function roleNeeded(situation: CardSituation): Role | null {
  const { workflow, card } = situation;
  const { waitingReason, parkedFor, pullRequest, closedAt } = card;
  if (card.archived) return null;
  if (card.openQuestions > 0 && !closedAt) return 'member';
  if (waitingReason === 'forge' && pullRequest?.problem) return 'owner';
  if (waitingReason === 'release_person') return 'approver';
  if (waitingReason === 'silent') return 'member';
  if (closedAt && !(card.unmerged && mergesHere(situation))) return null;
  if (waitingReason === 'person')
    return !parkedFor && isHandedOver(workflow, card) ? 'member' : null;
  if (waitingReason === 'approval' && !card.unmerged) return 'member';
  return CLEARED_BY[waitingReason ?? ''] ?? null;
}

/** Whether a round or the board brought the card to this column, or its work awaits review here. */
function isHandedOver(workflow: Workflow, { rounds, state, column, unmerged }: CardEntity) {
  return (
    Boolean(state.sentBack) ||
    rounds.some(({ visit, phase }) => visit === state.visit - 1 && phase === 'finished') ||
    (unmerged && isPast(workflow, columnOf(workflow, column), codeColumn(workflow)))
  );
}

export async function needOf(db: EntityManager, card: CardEntity): Promise<Need> {
  const { project, key, title, needs, actions } = card;
  if (!needs) return Need.create({ project, card: key, title });
  const oldest =
    card.openQuestions > 0
      ? await db.findOne(QuestionEntity, {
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
