import type { Destinations, MoveCardRequest } from '#contracts/board/v1/card_service';
import { checkConfirmed, checkVersion, Refusal } from '#refusal';
import {
  type Actor,
  afterParking,
  afterRun,
  checkGates,
  type Column,
  isClosed,
  manualMove,
  type Move,
  statusOf,
} from '#workflow';
import type { LockedCard } from '../reconcile/locked-card.js';
import { type Command, loadCardAs, type Principal } from '../reconcile/principal.js';
import { readColumn } from '../requests/input.js';
import { forbidden, refusalOf } from '../requests/refusals.js';
import type { CardEntity } from '../storage/card.entity.js';
import { rankIn } from '../storage/ranks.js';
import type { CardSituation } from '../storage/situation-reader.js';
import { changeDescendants, isOpen } from './descendants.js';
import type { WithDrafts } from './drafts.service.js';

export const moveCard: Command<WithDrafts<MoveCardRequest>> = async (board, principal, request) => {
  let locked = await loadCardAs(board, request.card, principal);
  const { card } = locked;
  const to = readColumn(board.project.workflow, request.column);
  checkVersion(request.version, card.version, card.key);
  checkOnBoard(card);

  if (to.slug === card.drawnIn) {
    const place = request.before ? { before: request.before } : 'bottom';
    if (to.slug === card.column) card.rank = await rankIn(board.tx, card, to.slug, place);
  } else if (to.role === 'blocked') {
    park(locked, principal, '');
  } else if (to.slug === card.column) {
    checkReturn(card, principal.actor);
    unpark(locked, principal);
    card.state = afterRun(locked.situation, principal.actor);
    locked.credit(principal.author.name);
    locked.record(principal.author, 'action', `Brought the card back to ${to.name}.`);
  } else {
    if (request.withDescendants && isClosed(to)) {
      await changeDescendants(board, principal, card.key, isOpen, (each) =>
        moveManually(each, principal, to),
      );
      locked = await loadCardAs(board, card.key, principal);
    }
    await moveManually(locked, principal, to, request);
    // This comes after the gates, so that nobody confirms a move that is then refused.
    checkConfirmed(request.confirmed, request.drafts);
  }
  await board.reconcile(locked);
};

/** For each column, why `moveCard` would refuse a move there. It changes nothing. */
export function destinationsOf(situation: CardSituation, actor: Actor): Destinations {
  const destinations = situation.workflow.columns.map((to) => {
    try {
      checkDestination(situation, actor, to);
      return { column: to.slug, refusal: undefined };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { column: to.slug, refusal: { reason: error.reason, message: error.message } };
    }
  });
  return { destinations };
}

function checkDestination(situation: CardSituation, by: Actor, to: Column): void {
  const { card } = situation;
  checkOnBoard(card);
  if (to.slug === card.drawnIn) return;
  if (to.role === 'blocked') return checkParking(situation, by);
  if (to.slug === card.column) return checkReturn(card, by);
  checkMayUnpark(card, by);
  const refusal = checkGates(situation, manualMove(situation, by, to));
  if (refusal) throw refusalOf(refusal);
}

function checkOnBoard(card: CardEntity): void {
  if (!card.archived) return;
  throw refusalOf({ reason: 'archived', message: `${card.key} is archived; restore it first.` });
}

/** Moving a parked card back to its column is allowed only if a person can clear what parked it. */
function checkReturn(card: CardEntity, actor: Actor): void {
  const { parkedFor, waitingMessage } = card;
  checkMayUnpark(card, actor);
  if (parkedFor === 'person' || parkedFor === 'loop' || parkedFor === 'intervention') return;
  throw refusalOf({ reason: 'parked', message: waitingMessage ?? '' });
}

type MoveOptions = Partial<MoveCardRequest & Move>;

export async function moveManually(
  locked: LockedCard,
  principal: Principal,
  to: Column,
  options: MoveOptions = {},
): Promise<void> {
  const move = checkManualMove(locked, principal, to, options);
  await locked.move(move, principal.author, options.before);
}

export function checkManualMove(
  locked: LockedCard,
  principal: Principal,
  to: Column,
  { overrideWip, rejects }: MoveOptions = {},
): Move {
  unpark(locked, principal);
  const move = { ...manualMove(locked.situation, principal.actor, to), overrideWip, rejects };
  locked.checkMove(move, principal.author);
  return move;
}

function checkParking({ workflow, card }: CardSituation, actor: Actor): void {
  if (actor.kind !== 'person') throw forbidden('Only a person parks a card.');
  const status = statusOf(workflow, card);
  if (status === 'open') return;
  const message = `${card.key} is ${status}, so there is nothing to park.`;
  throw refusalOf({ reason: 'closed', message });
}

export function park(locked: LockedCard, principal: Principal, reason: string): void {
  checkParking(locked.situation, principal.actor);
  locked.card.state = afterParking(locked.situation, reason);
  locked.record(principal.author, 'action', 'Parked the card.');
}

/** Call this for a move or Run. Only a person lifts a loop limit or a person's parking. */
export function unpark(locked: LockedCard, { actor }: Principal): void {
  checkMayUnpark(locked.card, actor);
  if (actor.kind === 'person') locked.resetFamilyRounds();
}

function checkMayUnpark({ key, parkedFor }: CardEntity, actor: Actor): void {
  if (actor.kind === 'person' || (parkedFor !== 'loop' && parkedFor !== 'person')) return;
  throw forbidden(`${key} is parked until a person moves it or presses Run.`);
}
