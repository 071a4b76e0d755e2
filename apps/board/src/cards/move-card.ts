import type { MoveCardRequest } from '#contracts/board/v1/card_service';
import { checkConfirmed, checkVersion } from '#refusal';
import {
  afterParking,
  afterRun,
  type Column,
  columnHere,
  has,
  type Move,
  statusOf,
} from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import { loadCardAs, type Principal } from '../reconcile/principal.js';
import { readColumn } from '../requests/input.js';
import { forbidden, refusalOf } from '../requests/refusals.js';
import { rankIn } from '../storage/ranks.js';
import { changeDescendants, isOpen } from './descendants.js';

export async function moveCard(
  board: BoardTransaction,
  principal: Principal,
  request: MoveCardRequest,
  drafts: string[],
): Promise<void> {
  let locked = await loadCardAs(board, request.card, principal);
  const { card } = locked;
  const to = readColumn(board.project.workflow, request.column);
  checkVersion(request.version, card.version, card.key);
  checkOnBoard(locked);

  if (to.slug === card.drawnIn) {
    const place = request.before ? { before: request.before } : 'bottom';
    if (to.slug === card.column) card.rank = await rankIn(board.tx, card, to.slug, place);
  } else if (to.role === 'blocked') {
    park(locked, principal, '');
  } else if (to.slug === card.column) {
    checkReturn(locked, principal);
    card.state = afterRun(locked.situation, principal.actor);
    locked.credit(principal.author.name);
    locked.record(principal.author, 'action', `Brought the card back to ${to.name}.`);
  } else {
    if (request.withDescendants && (has(to, 'done') || has(to, 'deferred'))) {
      await changeDescendants(board, principal, card.key, isOpen, (each) =>
        moveManually(each, principal, to),
      );
      locked = await loadCardAs(board, card.key, principal);
    }
    await moveManually(locked, principal, to, request);
    // The gates have spoken first, so nobody confirms a move that is then refused.
    checkConfirmed(request.confirmed, drafts);
  }
  await board.reconcile(locked);
}

export function checkOnBoard({ card }: LockedCard): void {
  if (!card.archived) return;
  throw refusalOf({ reason: 'archived', message: `${card.key} is archived; restore it first.` });
}

/** A move back to where a parked card came from clears only what a person has to clear. */
export function checkReturn(locked: LockedCard, principal: Principal): void {
  const { parkedFor, waitingMessage } = locked.card;
  unpark(locked, principal);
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
  await locked.move(
    checkManualMove(locked, principal, to, options),
    principal.author,
    options.before,
  );
}

export function checkManualMove(
  locked: LockedCard,
  principal: Principal,
  to: Column,
  { overrideWip, rejects }: MoveOptions = {},
): Move {
  unpark(locked, principal);
  const move: Move = {
    from: columnHere(locked.situation),
    to,
    by: principal.actor,
    cause: 'hand',
    overrideWip,
    rejects,
  };
  locked.checkMove(move, principal.author);
  return move;
}

export function checkParking({ card, situation }: LockedCard, { actor }: Principal): void {
  if (actor.kind !== 'person') throw forbidden('Only a person parks a card.');
  const status = statusOf(situation.workflow, card);
  if (status !== 'open') {
    throw refusalOf({
      reason: 'closed',
      message: `${card.key} is ${status}, so there is nothing to park.`,
    });
  }
}

export function park(locked: LockedCard, principal: Principal, reason: string): void {
  checkParking(locked, principal);
  locked.card.state = afterParking(locked.situation, reason);
  locked.record(principal.author, 'action', 'Parked the card.');
}

/** For a move or Run, with which a person, and nobody else, ends a loop or a parking by hand. */
export function unpark(locked: LockedCard, { actor }: Principal): void {
  const { card } = locked;
  if (actor.kind === 'person') return locked.resetFamilyRounds();
  if (card.parkedFor !== 'loop' && card.parkedFor !== 'person') return;
  throw forbidden(`${card.key} is parked until a person moves it or presses Run.`);
}
