import { unbuiltDependency } from '../gates/dependencies.rule.js';
import { checkGates } from '../gates/index.js';
import { isWipRefusal } from '../gates/wip-limit.rule.js';
import type { RoundCause } from '../model/card.js';
import type { Decision, DueRound, MoveCause, Waiting } from '../model/decision.js';
import { keysOf } from '../model/sentences.js';
import { childrenThatAre, columnHere, type Situation } from '../model/situation.js';
import { releaseJudgeOf } from '../model/work.js';
import type { Column } from '../model/workflow.js';
import { overBudget } from '../rounds/budgets.js';
import { assignedToPerson, carryFor, type Duty, takesCard } from '../rounds/duties.js';
import {
  exceededBriefLimit,
  failureOf,
  loopBefore,
  roundsWithoutOutcome,
} from '../rounds/limits.js';
import { isEmptiedEpic, roundsOfDuty } from '../rounds/progress.js';

/** Says what keeps a duty's round from starting, or from staying in the queue. */
export function blockerOf(situation: Situation, duty: Duty): Waiting | undefined {
  const carry = carryFor(situation, duty);
  if (duty.kind !== 'work') return carry && checkGates(situation, carry);
  return (
    assignedToPerson(situation) ??
    unbuiltDependency(situation) ??
    (carry && checkGates(situation, carry)) ??
    openChildren(situation)
  );
}

function openChildren(situation: Situation): Waiting | undefined {
  if (isEmptiedEpic(situation)) {
    const message =
      'Every card under it is archived or deferred; a person can bring one back, add one, or archive the epic.';
    return { reason: 'children_shelved', message };
  }
  const open = childrenThatAre(situation, 'open');
  if (open.length === 0) return undefined;
  return { reason: 'children', message: `Waiting for ${keysOf(open)} to be done.` };
}

/** Outside the code column, Sendback has nowhere to take a card that is too long. */
function overLimit(situation: Situation, duty: Duty): Waiting | undefined {
  const limit = exceededBriefLimit(situation, [duty]);
  if (!limit || roundsOfDuty(situation, duty).length > 0) return undefined;
  const message = `The card is over the brief limit of ${limit} characters; a person must shorten or split it.`;
  return { reason: 'brief_limit', message };
}

function intervention({ card: { state } }: Situation): Waiting | undefined {
  if (state.intervention === undefined) return undefined;
  const reason = state.hostRefused ? 'host_refused' : 'intervention';
  return { reason, park: 'intervention', message: state.intervention };
}

/** Starts a round for a duty, or says why it must wait. */
export function start(situation: Situation, duty: Duty, cause?: RoundCause): Decision {
  const waiting =
    blockerOf(situation, duty) ??
    intervention(situation) ??
    overLimit(situation, duty) ??
    loopBefore(situation, duty);
  if (waiting) return { kind: 'wait', waiting };
  const later = overBudget(situation) ?? pauseBefore(situation, duty);
  return later ?? { kind: 'start', rounds: [due(situation, duty, cause)] };
}

function due(situation: Situation, duty: Duty, cause?: RoundCause): DueRound {
  const last = roundsOfDuty(situation, duty).at(-1);
  const again = last && last.phase !== 'finished' ? last.cause : undefined;
  const filing = situation.card.state.filer ? 'filing' : undefined;
  const release = releaseJudgeOf(situation) ? 'release' : undefined;
  const addressed = situation.card.state.recipient === duty.agent && (!!last || !duty.playbook);
  return {
    agent: duty.agent,
    kind: duty.kind,
    cause: cause ?? again ?? filing ?? release ?? (addressed ? 'message' : 'playbook'),
    takes: takesCard(duty.playbook),
  };
}

function pauseBefore(situation: Situation, duty: Duty): Decision | undefined {
  const withoutOutcome = roundsWithoutOutcome(situation, duty);
  const last = withoutOutcome.at(-1);
  if (!last?.endedAt) return undefined;
  const pauseMs = situation.facts.settings.retryPauseMs * 2 ** (withoutOutcome.length - 1);
  const lookAgainAt = new Date(last.endedAt.getTime() + pauseMs);
  if (lookAgainAt <= situation.now) return undefined;
  const message = `The last round had no outcome (${failureOf(last)}); it is tried again shortly.`;
  return { kind: 'wait', waiting: { reason: 'retry', message }, lookAgainAt };
}

/**
 * Moves the card, or waits until the refusing gate clears. A wait for a WIP place is never
 * tentative, because a freed place wakes only the cards whose stored reason is that wait.
 */
export function boardMove(situation: Situation, to: Column, cause: MoveCause): Decision {
  const move = { from: columnHere(situation), to, by: { kind: 'board' } as const, cause };
  const waiting = checkGates(situation, move);
  if (!waiting) return { kind: 'move', move };
  return { kind: 'wait', waiting, tentative: !isWipRefusal(waiting) };
}
