import {
  type AcceptSuggestionRequest,
  CreateCardRequest,
  type ParkCardRequest,
  type PlanGoalRequest,
  type RunCardRequest,
  type StopCardRequest,
} from '#contracts/board/v1/card_service';
import {
  type Action,
  afterRun,
  afterStop,
  birthColumn,
  decide,
  isLive,
  objectionTo,
} from '#workflow';
import { createCard } from '../cards/create-card.js';
import { readText } from '../cards/fields.js';
import { moveByHand, park, unpark } from '../cards/move-card.js';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import type { OpenCard } from '../deciding/open-card.js';
import { forbidden, overLimit, refusalOf } from '../refusals.js';

const LONGEST_REASON = 500;
const LONGEST_GOAL_IN_TITLE = 100;

export function checkPossible(action: Action, { situation }: OpenCard): void {
  const objection = objectionTo(action, situation, decide(situation));
  if (objection) throw refusalOf(objection);
}

export function checkMayStartWork({ actor }: Hand): void {
  if (actor.kind === 'key' && !actor.startsWork) {
    throw forbidden('This key may not start work; ask an owner for one that has that right.');
  }
}

export async function runCard(board: BoardTransaction, hand: Hand, request: RunCardRequest) {
  checkMayStartWork(hand);
  const open = await takeUp(board, request.card, hand);
  // A second click, or a retry, finds what it asked for.
  if (open.card.rounds.some(isLive)) return;
  checkPossible('run', open);
  unpark(open, hand);
  open.card.course = afterRun(open.situation, hand.actor);
  open.credit(hand.author.name);
  open.record(hand.author, 'action', 'Pressed Run.');
  await board.settle(open);
}

export async function stopCard(board: BoardTransaction, hand: Hand, request: StopCardRequest) {
  const open = await takeUp(board, request.card, hand);
  if (open.card.course.stopped) return;
  checkPossible('stop', open);
  open.card.course = afterStop(open.situation);
  open.record(hand.author, 'action', 'Pressed Stop.');
  await board.settle(open);
}

export async function parkCard(board: BoardTransaction, hand: Hand, request: ParkCardRequest) {
  const reason = request.reason.replace(/\s+/g, ' ').trim();
  if (reason.length > LONGEST_REASON) {
    throw overLimit(
      `A reason for parking has at most ${LONGEST_REASON} characters; put the rest in a comment.`,
    );
  }
  const open = await takeUp(board, request.card, hand);
  park(open, hand, reason);
  await board.settle(open);
}

export async function acceptSuggestion(
  board: BoardTransaction,
  hand: Hand,
  request: AcceptSuggestionRequest,
) {
  const open = await takeUp(board, request.card, hand);
  const to = birthColumn(board.project.workflow, true);
  // A second click, or a retry, finds what it asked for.
  if (open.card.column === to.slug && !open.card.archived) return;
  checkPossible('accept_suggestion', open);
  await moveByHand(open, hand, to, request);
  await board.settle(open);
}

export function planGoal(
  board: BoardTransaction,
  hand: Hand,
  request: PlanGoalRequest,
): Promise<string> {
  checkMayStartWork(hand);
  const description = readText(request.goal, 'A goal', { required: true }).trim();
  if (!board.project.workflow.planner) {
    throw refusalOf({
      reason: 'no_planner',
      message: 'The workflow names no planner; an owner can choose one of its agents.',
    });
  }
  const line = [...(description.split('\n')[0] ?? '')];
  const title = `Plan: ${line.slice(0, LONGEST_GOAL_IN_TITLE).join('')}${line.length > LONGEST_GOAL_IN_TITLE ? '…' : ''}`;
  const card = CreateCardRequest.create({ ...request, title, description, type: 'chore' });
  return createCard(board, hand, card, { plan: true });
}
