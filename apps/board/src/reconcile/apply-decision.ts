import { randomUUID } from 'node:crypto';
import {
  columnHere,
  type Decision,
  finishedHeadOf,
  has,
  isLive,
  isUnmerged,
  needsWorktree,
  type Outline,
  pendingCarry,
  possibleActions,
  queueOrder,
  rollupOf,
  statusOf,
  wipPlaceHeld,
  withRole,
} from '#workflow';
import { roleNeeded } from '../snapshots/need.js';
import type { CardSituation } from '../storage/situation-reader.js';

/** Stores on the card everything that follows from its final decision. */
export function applyDecision(situation: CardSituation, decision: Decision): void {
  const { workflow, card, now } = situation;
  const waiting = 'waiting' in decision ? decision.waiting : undefined;
  const done = has(columnHere(situation), 'done');
  const place = wipPlaceHeld(situation, pendingCarry(situation));
  // While a question is open, the need keeps its start time even if the waiting reason changes.
  const sameNeed = card.openQuestions > 0 || card.waitingReason === waiting?.reason;

  card.waitingReason = waiting?.reason ?? null;
  card.waitingMessage = waiting?.message ?? null;
  card.parkedFor = done && waiting?.park !== 'deploy' ? null : (waiting?.park ?? null);
  card.drawnIn = (card.parkedFor && withRole(workflow, 'blocked')?.slug) ?? card.column;
  card.lookAgainAt = ('lookAgainAt' in decision && decision.lookAgainAt) || null;
  card.actions = possibleActions(situation, decision);
  card.closedAt = done ? (card.closedAt ?? now) : null;
  card.queueOrder = queueOrder(workflow, card);
  card.unmerged = isUnmerged(situation);
  card.finishedHead = finishedHeadOf(situation) ?? null;
  card.rollup = rollupOf(situation);
  card.wipClass = place?.class ?? null;
  card.wipPlace = place?.key ?? null;
  card.needs = roleNeeded(situation);
  card.neededAt = card.needs && ((sameNeed && card.neededAt) || now);
  card.worktrees = card.worktrees.map(({ runner, cleanup }) =>
    needsWorktree(situation) ? { runner } : { runner, cleanup: cleanup ?? randomUUID() },
  );
}

export function outlineOf({ workflow, card }: CardSituation): Outline {
  const { type, column, archived, tags, unmerged, rollup, parent, dependencies, wipPlace } = card;
  return {
    ...{ type, column, archived, tags, unmerged, rollup, parent, dependencies, wipPlace },
    baseBranch: card.baseBranch,
    finishedHead: card.finishedHead,
    status: statusOf(workflow, card),
    waitsForWip: card.waitingReason?.startsWith('wip') ?? false,
    liveRounds: card.rounds.filter(isLive).map(({ id }) => id),
  };
}
