import { randomUUID } from 'node:crypto';
import type { Question } from '#contracts/board/v1/card';
import type { AnswerQuestionRequest, AskQuestionRequest } from '#contracts/board/v1/card_service';
import { Refusal } from '#refusal';
import { afterAnswer } from '#workflow';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { readList, readText } from '../requests/input.js';
import { forbidden, invalid, overLimit } from '../requests/refusals.js';
import { oldestOpen, QuestionEntity } from '../storage/question.entity.js';

const MOST_OPEN_QUESTIONS = 20;

export const askQuestion: Command<AskQuestionRequest, Question> = async (
  board,
  principal,
  request,
) => {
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
};

export const answerQuestion: Command<AnswerQuestionRequest, Question> = async (
  board,
  principal,
  request,
) => {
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
};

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
