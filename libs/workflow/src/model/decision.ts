import type { ParkReason, Round, RoundCause } from './card.js';
import type { Situation } from './situation.js';
import type { Column, RoundKind } from './workflow.js';

export type Actor =
  | { kind: 'person'; approver: boolean }
  | { kind: 'key'; startsWork: boolean }
  | { kind: 'round' }
  | { kind: 'board' };

export const isApprover = (actor: Actor) => actor.kind === 'person' && actor.approver;

export type HopName =
  'express' | 'epic' | 'under' | 'parent_pulls' | 'sendback' | 'approve' | 'close';

export type MoveCause =
  | HopName
  | 'hand'
  | 'column_removed'
  | 'carry'
  | 'playbook'
  | 'rejection'
  | 'new_commit'
  | 'merge'
  | 'release'
  | 'revert';

export interface Move {
  /** Unset for a card that is being created or restored. */
  from?: Column;
  to: Column;
  by: Actor;
  cause: MoveCause;
  overrideWip?: boolean;
  /** The move carries a person's review, so it is a rejection whichever column it leads to. */
  rejects?: boolean;
}

/** Why a card waits or is refused: a reason for programs, and a sentence that names the remedy. */
export interface Waiting {
  reason: string;
  message: string;
  park?: ParkReason;
}

export interface DueRound {
  agent: string;
  kind: RoundKind;
  cause: RoundCause;
  /** The round takes the card: its agent becomes the assignee. */
  takes: boolean;
}

export type Decision =
  | { kind: 'move'; move: Move }
  | { kind: 'start'; rounds: DueRound[] }
  | { kind: 'stop'; rounds: Round[] }
  | { kind: 'archive' }
  /** The card has live rounds. If they are queued, the dispatcher knows why. */
  | { kind: 'busy'; lookAgainAt?: Date }
  | { kind: 'merge'; commit: string; waiting: Waiting }
  /** A `tentative` wait applies only if no later rule has something for the card to do. */
  | { kind: 'wait'; waiting: Waiting; lookAgainAt?: Date; tentative?: boolean }
  /** Nothing is left to do. */
  | { kind: 'rest'; lookAgainAt?: Date };

export type Rule = (situation: Situation) => Decision | undefined;

export function wait(reason: string, message: string, park?: ParkReason): Decision {
  return { kind: 'wait', waiting: { reason, message, park } };
}

export function waitTentatively(waiting: Waiting): Decision {
  return { kind: 'wait', waiting, tentative: true };
}
