import type { MoveCardRequest } from '#contracts/board/v1/card_service';
import {
  afterParking,
  afterRun,
  type Column,
  columnHere,
  has,
  type Move,
  standingOf,
} from '#workflow';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { type Hand, takeUp } from '../deciding/hand.js';
import type { OpenCard } from '../deciding/open-card.js';
import { checkConfirmed, checkVersion, forbidden, refusalOf } from '../refusals.js';
import { isOpen, takeAlong } from './descendants.js';
import { readColumn } from './fields.js';
import { rankIn } from './ranks.js';

export async function moveCard(
  board: BoardTransaction,
  hand: Hand,
  request: MoveCardRequest,
  drafts: string[],
): Promise<void> {
  let open = await takeUp(board, request.card, hand);
  const { card } = open;
  const to = readColumn(board.project.workflow, request.column);
  checkVersion(request.version, card.version, card.key);
  checkOnBoard(open);

  if (to.slug === card.drawnIn) {
    const place = request.before ? { before: request.before } : 'bottom';
    if (to.slug === card.column) card.rank = await rankIn(board.tx, card, to.slug, place);
  } else if (to.role === 'blocked') {
    park(open, hand, '');
  } else if (to.slug === card.column) {
    checkReturn(open, hand);
    card.course = afterRun(open.situation, hand.actor);
    open.credit(hand.author.name);
    open.record(hand.author, 'action', `Brought the card back to ${to.name}.`);
  } else {
    if (request.withDescendants && (has(to, 'done') || has(to, 'deferred'))) {
      await takeAlong(board, hand, card.key, isOpen, (each) => moveByHand(each, hand, to));
      open = await takeUp(board, card.key, hand);
    }
    await moveByHand(open, hand, to, request);
    // The gates have spoken first, so nobody confirms a move that is then refused.
    checkConfirmed(request.confirmed, drafts);
  }
  await board.settle(open);
}

export function checkOnBoard({ card }: OpenCard): void {
  if (!card.archived) return;
  throw refusalOf({ reason: 'archived', message: `${card.key} is archived; restore it first.` });
}

/** A move back to where a parked card came from clears only what a person has to clear. */
export function checkReturn(open: OpenCard, hand: Hand): void {
  const { parkedFor, waitingMessage } = open.card;
  unpark(open, hand);
  if (parkedFor === 'person' || parkedFor === 'loop' || parkedFor === 'intervention') return;
  throw refusalOf({ reason: 'parked', message: waitingMessage ?? '' });
}

type Manner = Partial<MoveCardRequest & Move>;

export async function moveByHand(
  open: OpenCard,
  hand: Hand,
  to: Column,
  manner: Manner = {},
): Promise<void> {
  await open.move(admitByHand(open, hand, to, manner), hand.author, manner.before);
}

export function admitByHand(
  open: OpenCard,
  hand: Hand,
  to: Column,
  { overrideWip, rejects }: Manner = {},
): Move {
  unpark(open, hand);
  const move: Move = {
    from: columnHere(open.situation),
    to,
    by: hand.actor,
    cause: 'hand',
    overrideWip,
    rejects,
  };
  open.admit(move, hand.author);
  return move;
}

export function checkParking({ card, situation }: OpenCard, { actor }: Hand): void {
  if (actor.kind !== 'person') throw forbidden('Only a person parks a card.');
  const standing = standingOf(situation.workflow, card);
  if (standing !== 'open') {
    throw refusalOf({
      reason: 'closed',
      message: `${card.key} is ${standing}, so there is nothing to park.`,
    });
  }
}

export function park(open: OpenCard, hand: Hand, reason: string): void {
  checkParking(open, hand);
  open.card.course = afterParking(open.situation, reason);
  open.record(hand.author, 'action', 'Parked the card.');
}

/** For a move or Run, with which a person, and nobody else, ends a loop or a parking by hand. */
export function unpark(open: OpenCard, { actor }: Hand): void {
  const { card } = open;
  if (actor.kind === 'person') return open.forgiveFamily();
  if (card.parkedFor !== 'loop' && card.parkedFor !== 'person') return;
  throw forbidden(`${card.key} is parked until a person moves it or presses Run.`);
}
