import type { EntityManager } from 'typeorm';
import type { Author } from '#contracts/board/v1/card';
import { selectRows } from '#database';
import { type CallerOf, hasRole } from '#identity';
import { Refusal } from '#refusal';
import { type Actor, isLive } from '#workflow';
import { forbidden } from '../requests/refusals.js';
import { RoundEntity } from '../storage/round.entity.js';
import type { BoardTransaction } from './board-transaction.js';
import type { LockedCard } from './locked-card.js';

export type Writer = CallerOf<'person' | 'key' | 'round'>;

/** Whoever is changing the board: as the rules see them, and as the history names them. */
export interface Principal {
  id: string;
  actor: Actor;
  author: Author;
  /** Set for an agent. */
  round?: RoundEntity;
}

export async function principalOf(
  { tx, project }: BoardTransaction,
  caller: Writer,
): Promise<Principal> {
  const { id, kind } = caller;
  if (kind === 'person') {
    const approver = hasRole(caller, project.key, 'approver');
    return { id, actor: { kind, approver }, author: { kind, name: caller.name } };
  }
  if (kind === 'key') {
    const { startsWork, name } = caller;
    return { id, actor: { kind, startsWork }, author: { kind, name } };
  }
  const round = await liveRound(tx, id);
  return { id, actor: { kind }, author: { kind: 'agent', name: round.agent }, round };
}

export async function liveRound(db: EntityManager, id: string): Promise<RoundEntity> {
  const [round] = await selectRows(db, RoundEntity, 'WHERE id = $1', [id]);
  if (round && isLive(round)) return round;
  const sentence = 'This round is over, so it can no longer change the board.';
  throw new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', sentence);
}

/** A round may change its own card, that card's descendants, and the cards that were filed from it. */
export function isWithinReach({ round }: Principal, { card, situation }: LockedCard): boolean {
  const line = [card.key, card.filedFrom, ...situation.family.ancestors.map(({ key }) => key)];
  return !round || line.includes(round.card);
}

/** Opens a card for somebody who is about to act on it. */
export async function loadCardAs(
  board: BoardTransaction,
  key: string,
  principal: Principal,
): Promise<LockedCard> {
  const locked = await board.load(key);
  if (!isWithinReach(principal, locked)) {
    throw forbidden(
      `An agent changes only its own card and those under it or filed from it, not ${key}.`,
    );
  }
  // Only a move or Run lifts a loop limit that has been reached.
  if (principal.actor.kind === 'person' && locked.card.parkedFor !== 'loop')
    locked.resetFamilyRounds();
  return locked;
}
