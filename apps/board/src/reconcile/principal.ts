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

/** Who is changing the board: `actor` is for the rules, and `author` for the history. */
export interface Principal {
  id: string;
  actor: Actor;
  author: Author;
  /** The agent's round, if the principal is an agent. */
  round?: RoundEntity;
}

/** What a caller asks of a board. It runs under the project's lock. */
export type Command<Request, Result = void> = (
  board: BoardTransaction,
  principal: Principal,
  request: Request,
) => Promise<Result>;

export function actorOf(caller: Writer, project: string): Actor {
  const { kind } = caller;
  if (kind === 'person') return { kind, approver: hasRole(caller, project, 'approver') };
  return kind === 'key' ? { kind, startsWork: caller.startsWork } : { kind };
}

export async function principalOf(board: BoardTransaction, caller: Writer): Promise<Principal> {
  const { id, kind } = caller;
  const actor = actorOf(caller, board.project.key);
  if (kind !== 'round') return { id, actor, author: { kind, name: caller.name } };
  const round = await liveRound(board.tx, id);
  return { id, actor, author: { kind: 'agent', name: round.agent }, round };
}

/** Fencing: the agent of a round that has ended can no longer act on the board. */
export async function liveRound(db: EntityManager, id: string): Promise<RoundEntity> {
  const [round] = await selectRows(db, RoundEntity, 'WHERE id = $1', [id]);
  if (round && isLive(round)) return round;
  const sentence = 'This round is over, so it can no longer change the board.';
  throw new Refusal('FAILED_PRECONDITION', 'STALE_ATTEMPT', sentence);
}

/** A round may change its own card, that card's descendants, and the cards that were filed from it. */
export function isWithinReach({ round }: Principal, { card, situation }: LockedCard): boolean {
  const lineage = [card.key, card.filedFrom, ...situation.family.ancestors.map(({ key }) => key)];
  return !round || lineage.includes(round.card);
}

/** Loads a card for a principal to act on, and refuses a card that is out of their reach. */
export async function loadCardAs(board: BoardTransaction, key: string, principal: Principal) {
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
