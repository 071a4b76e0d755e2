import type { Question } from '#contracts/board/v1/card';
import type { AnswerQuestionRequest } from '#contracts/board/v1/card_service';
import { Refusal } from '#refusal';
import { afterAnswer } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { loadCardAs, type Principal } from '../reconcile/principal.js';
import { readText } from '../requests/input.js';
import { forbidden, invalid } from '../requests/refusals.js';
import { oldestOpen } from '../rounds/agent-requests.js';
import { QuestionEntity } from '../storage/question.entity.js';

export async function answerQuestion(
  board: BoardTransaction,
  principal: Principal,
  request: AnswerQuestionRequest,
): Promise<Question> {
  const locked = await loadCardAs(board, request.card, principal);
  const { card, situation } = locked;
  const all = await board.tx.find(QuestionEntity, {
    where: { card: card.key },
    order: { createdAt: 'ASC' },
  });
  const question = pickOpen(all, request);
  const { said, answer, allowed } = readAnswer(question, request, principal);
  await board.tx.save(
    Object.assign(question, { answer: said, allowed, answeredBy: principal.author }),
  );

  situation.facts.openQuestions = --card.openQuestions;
  const round = card.rounds.find(({ id }) => id === question.round);
  if (round?.askedAt) round.askedAt = oldestOpen(all, round.id) && round.askedAt;
  const asker = question.author.kind === 'agent' ? question.author.name : undefined;
  const message = locked.setState(afterAnswer(situation, principal.actor, asker));
  const reply = round ? { request: question.id, allowed, answer } : null;
  locked.record(principal.author, 'answer', said, {
    message,
    reply,
    event: { question: question.id },
  });
  await board.reconcile(locked);
  return question.toMessage();
}

function pickOpen(all: QuestionEntity[], { card, question: id, allow }: AnswerQuestionRequest) {
  const openOnes = all.filter((each) => each.isOpen);
  const fitting = openOnes.find(({ kind }) => (kind === 'approval') === (allow !== undefined));
  const question = id ? all.find((each) => each.id === id) : (fitting ?? openOnes[0] ?? all.at(-1));
  if (!question) {
    throw new Refusal('NOT_FOUND', 'NO_QUESTION', `${card} has no such question; comment instead.`);
  }
  if (question.isOpen) return question;
  const sentence = question.answeredBy
    ? `${question.answeredBy.name} has answered that already; add yours as a comment.`
    : 'That comes too late, since the agent no longer waits for it; comment instead.';
  throw new Refusal('FAILED_PRECONDITION', 'ANSWERED', sentence);
}

function readAnswer(
  { kind }: QuestionEntity,
  request: AnswerQuestionRequest,
  { actor }: Principal,
) {
  const { allow: allowed } = request;
  const answer = readText(request.answer, 'An answer', {
    required: kind === 'question' && allowed === undefined,
  });
  if (kind === 'question') {
    if (allowed !== undefined)
      throw invalid('The agent has asked a question, which needs an answer in words.');
    return { said: answer, answer };
  }
  if (actor.kind !== 'person') throw forbidden("Only a person allows or denies an agent's action.");
  if (allowed === undefined) throw invalid('The agent asks to take an action; allow or deny it.');
  return { said: `${allowed ? 'Allowed' : 'Denied'}. ${answer}`.trim(), answer, allowed };
}
