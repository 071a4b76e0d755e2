import * as api from '#contracts/board/v1/card_service';
import {
  type Action,
  afterRecheck,
  afterRun,
  afterStop,
  CHECKING,
  decide,
  initialColumn,
  isLive,
  whyNotPossible,
} from '#workflow';
import { createCard } from '../cards/create-card.js';
import { moveManually, park, unpark } from '../cards/move-card.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { readText } from '../requests/input.js';
import { forbidden, overLimit, refusalOf } from '../requests/refusals.js';

const LONGEST_REASON = 500;
const LONGEST_GOAL_IN_TITLE = 100;

export function checkPossible(action: Action, { situation }: LockedCard): void {
  const refusal = whyNotPossible(action, situation, decide(situation));
  if (refusal) throw refusalOf(refusal);
}

export function checkMayStartWork({ actor }: Principal): void {
  if (actor.kind === 'key' && !actor.startsWork) {
    throw forbidden('This key may not start work; ask an owner for one that has that right.');
  }
}

export const runCard: Command<api.RunCardRequest> = async (board, principal, request) => {
  checkMayStartWork(principal);
  const locked = await loadCardAs(board, request.card, principal);
  // The command is idempotent: a second click or a retry changes nothing.
  if (locked.card.rounds.some(isLive)) return;
  checkPossible('run', locked);
  unpark(locked, principal);
  locked.card.state = afterRun(locked.situation, principal.actor);
  locked.credit(principal.author.name);
  locked.record(principal.author, 'action', 'Pressed Run.');
  await board.reconcile(locked);
};

export const stopCard: Command<api.StopCardRequest> = async (board, principal, request) => {
  const locked = await loadCardAs(board, request.card, principal);
  if (locked.card.state.stopped) return;
  checkPossible('stop', locked);
  locked.card.state = afterStop(locked.situation);
  locked.record(principal.author, 'action', 'Pressed Stop.');
  await board.reconcile(locked);
};

export const recheckCard: Command<api.RecheckCardRequest> = async (board, principal, request) => {
  const locked = await loadCardAs(board, request.card, principal);
  const refusal = whyNotPossible('recheck', locked.situation, decide(locked.situation));
  // The command is idempotent: a second click or a retry changes nothing.
  if (refusal?.reason === CHECKING) return;
  if (refusal) throw refusalOf(refusal);
  locked.card.state = afterRecheck(locked.situation);
  locked.record(principal.author, 'action', 'Pressed Recheck.');
  await board.reconcile(locked);
};

export const parkCard: Command<api.ParkCardRequest> = async (board, principal, request) => {
  const reason = request.reason.replace(/\s+/g, ' ').trim();
  if (reason.length > LONGEST_REASON) {
    throw overLimit(
      `A reason for parking has at most ${LONGEST_REASON} characters; put the rest in a comment.`,
    );
  }
  const locked = await loadCardAs(board, request.card, principal);
  park(locked, principal, reason);
  await board.reconcile(locked);
};

export const acceptSuggestion: Command<api.AcceptSuggestionRequest> = async (
  board,
  principal,
  request,
) => {
  const locked = await loadCardAs(board, request.card, principal);
  const to = initialColumn(board.project.workflow, true);
  // The command is idempotent: a second click or a retry changes nothing.
  if (locked.card.column === to.slug && !locked.card.archived) return;
  checkPossible('accept_suggestion', locked);
  await moveManually(locked, principal, to, request);
  await board.reconcile(locked);
};

export const planGoal: Command<api.PlanGoalRequest, string> = (board, principal, request) => {
  checkMayStartWork(principal);
  const description = readText(request.goal, 'A goal', { required: true }).trim();
  if (!board.project.workflow.planner) {
    throw refusalOf({
      reason: 'no_planner',
      message: 'The workflow names no planner; an owner can choose one of its agents.',
    });
  }
  const line = [...(description.split('\n')[0] ?? '')];
  const title = `Plan: ${line.slice(0, LONGEST_GOAL_IN_TITLE).join('')}${line.length > LONGEST_GOAL_IN_TITLE ? '…' : ''}`;
  const card = api.CreateCardRequest.create({ ...request, title, description, type: 'chore' });
  return createCard(board, principal, { ...card, plan: true });
};
