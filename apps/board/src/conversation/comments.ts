import { randomUUID } from 'node:crypto';
import type { Question } from '#contracts/board/v1/card';
import type { AskQuestionRequest, CreateCommentRequest } from '#contracts/board/v1/card_service';
import { afterComment, type CommentEffect, effectOfComment } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { loadCardAs, type Principal } from '../reconcile/principal.js';
import { readList, readRequestId, readText } from '../requests/input.js';
import { overLimit } from '../requests/refusals.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { QuestionEntity } from '../storage/question.entity.js';

const MOST_OPEN_QUESTIONS = 20;
const MOST_COMMENTS_OF_A_ROUND = 20;

export async function createComment(
  board: BoardTransaction,
  principal: Principal,
  request: CreateCommentRequest,
): Promise<{ entry: HistoryEntity; effect?: CommentEffect }> {
  const text = readText(request.text, 'A comment', { required: true });
  const requestId = readRequestId(principal.id, request.requestId);
  const made =
    requestId && (await board.tx.findOneBy(HistoryEntity, { card: request.card, requestId }));
  if (made) return { entry: made };

  const locked = await loadCardAs(board, request.card, principal);
  await checkRoundsComments(board, principal, request.card);
  const effect =
    request.note || principal.round
      ? undefined
      : effectOfComment(locked.situation, principal.actor);
  const message = request.note
    ? null
    : locked.setState(afterComment(locked.situation, principal.actor));
  const entry = locked.record(principal.author, request.note ? 'note' : 'comment', text, {
    message,
    requestId,
    round: principal.round?.id,
  });
  await board.reconcile(locked);
  return { entry, effect };
}

async function checkRoundsComments({ tx }: BoardTransaction, { round }: Principal, card: string) {
  if (
    !round ||
    (await tx.countBy(HistoryEntity, { card, round: round.id })) < MOST_COMMENTS_OF_A_ROUND
  )
    return;
  throw overLimit(
    `One round leaves at most ${MOST_COMMENTS_OF_A_ROUND} comments on a card; put the rest in your summary.`,
  );
}

export async function askQuestion(
  board: BoardTransaction,
  principal: Principal,
  request: AskQuestionRequest,
): Promise<Question> {
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  if (card.openQuestions >= MOST_OPEN_QUESTIONS) {
    throw overLimit(
      `A card has at most ${MOST_OPEN_QUESTIONS} open questions; wait for answers first.`,
    );
  }
  const question = board.tx.create(QuestionEntity, {
    id: randomUUID(),
    card: card.key,
    kind: 'question',
    withdrawn: false,
    author: principal.author,
    text: readText(request.text, 'A question', { required: true }),
    options: readList(request.options, 'options'),
    createdAt: situation.now,
  });
  await board.tx.insert(QuestionEntity, question);
  situation.facts.openQuestions = ++card.openQuestions;
  locked.record(principal.author, 'question', question.text, { event: { question: question.id } });
  await board.reconcile(locked);
  return question.toMessage();
}
