import { randomUUID } from 'node:crypto';
import type { Question } from '#contracts/board/v1/card';
import type { AskQuestionRequest, CreateCommentRequest } from '#contracts/board/v1/card_service';
import { afterComment, type CommentEffect, effectOfComment } from '#workflow';
import { readList, readRequestId, readText } from '../cards/fields.js';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import { overLimit } from '../refusals.js';
import { HistoryEntity } from './history.entity.js';
import { QuestionEntity } from './question.entity.js';

const MOST_OPEN_QUESTIONS = 20;
const MOST_COMMENTS_OF_A_ROUND = 20;

export async function createComment(
  board: BoardTransaction,
  hand: Hand,
  request: CreateCommentRequest,
): Promise<{ entry: HistoryEntity; effect?: CommentEffect }> {
  const text = readText(request.text, 'A comment', { required: true });
  const requestId = readRequestId(hand.id, request.requestId);
  const made =
    requestId && (await board.tx.findOneBy(HistoryEntity, { card: request.card, requestId }));
  if (made) return { entry: made };

  const open = await takeUp(board, request.card, hand);
  await checkRoundsComments(board, hand, request.card);
  const effect =
    request.note || hand.round ? undefined : effectOfComment(open.situation, hand.actor);
  const message = request.note ? null : open.steer(afterComment(open.situation, hand.actor));
  const entry = open.record(hand.author, request.note ? 'note' : 'comment', text, {
    message,
    requestId,
    round: hand.round?.id,
  });
  await board.settle(open);
  return { entry, effect };
}

async function checkRoundsComments({ tx }: BoardTransaction, { round }: Hand, card: string) {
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
  hand: Hand,
  request: AskQuestionRequest,
): Promise<Question> {
  const open = await takeUp(board, request.card, hand);
  const { card, situation } = open;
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
    author: hand.author,
    text: readText(request.text, 'A question', { required: true }),
    options: readList(request.options, 'options'),
    createdAt: situation.now,
  });
  await board.tx.insert(QuestionEntity, question);
  situation.facts.openQuestions = ++card.openQuestions;
  open.record(hand.author, 'question', question.text, { event: { question: question.id } });
  await board.settle(open);
  return question.toMessage();
}
