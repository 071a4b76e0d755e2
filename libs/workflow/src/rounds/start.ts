import { unmetDependency } from '../gates/dependencies.js';
import { checkGates } from '../gates/index.js';
import type { RoundCause } from '../model/card.js';
import { columnOf } from '../model/columns.js';
import type { Decision, DueRound, Move, Waiting } from '../model/decision.js';
import { keysOf } from '../model/sentences.js';
import { childrenThatAre, columnHere, type Situation } from '../model/situation.js';
import { type Duty, takesCard } from './duties.js';
import { failureOf, fruitlessRounds, loopBefore } from './loop-limits.js';
import { roundsOfDuty } from './progress.js';

/** The move into the duty's working column, unless the card has made it. */
export function carryFor(situation: Situation, { playbook }: Duty): Move | undefined {
  const { workflow, card } = situation;
  if (!playbook?.working || playbook.from !== card.column) return undefined;
  const to = columnOf(workflow, playbook.working);
  return { from: columnHere(situation), to, by: { kind: 'board' }, cause: 'carry' };
}

/** What keeps a duty's round from starting, or from staying in the queue. */
export function obstacleTo(situation: Situation, duty: Duty): Waiting | undefined {
  const carry = carryFor(situation, duty);
  if (duty.kind !== 'work') return carry && checkGates(situation, carry);
  return (
    assignedToPerson(situation) ??
    unmetDependency(situation) ??
    (carry && checkGates(situation, carry)) ??
    openChildren(situation)
  );
}

export function assignedToPerson({ card: { assignee } }: Situation): Waiting | undefined {
  if (!assignee || !('person' in assignee)) return undefined;
  const message = `Assigned to ${assignee.name}, who moves it on or assigns it to an agent.`;
  return { reason: 'assignee', message };
}

function openChildren(situation: Situation): Waiting | undefined {
  const open = childrenThatAre(situation, 'open');
  if (open.length === 0) return undefined;
  return { reason: 'children', message: `Waiting for ${keysOf(open)} to be done.` };
}

/** Starts a round for a duty, unless an obstacle, a loop limit or a pause stands in the way. */
export function start(situation: Situation, duty: Duty, cause?: RoundCause): Decision {
  const waiting = obstacleTo(situation, duty) ?? loopBefore(situation, duty);
  if (waiting) return { kind: 'wait', waiting };
  return pauseBefore(situation, duty) ?? { kind: 'start', rounds: [due(situation, duty, cause)] };
}

function due(situation: Situation, duty: Duty, cause?: RoundCause): DueRound {
  const last = roundsOfDuty(situation, duty).at(-1);
  const again = last && last.phase !== 'finished' ? last.cause : undefined;
  const summoned = situation.card.course.summoned === duty.agent && (!!last || !duty.playbook);
  return {
    agent: duty.agent,
    kind: duty.kind,
    cause: cause ?? again ?? (summoned ? 'message' : 'playbook'),
    takes: takesCard(duty.playbook),
  };
}

function pauseBefore(situation: Situation, duty: Duty): Decision | undefined {
  const fruitless = fruitlessRounds(situation, duty);
  const last = fruitless.at(-1);
  if (!last?.endedAt) return undefined;
  const pauseMs = situation.facts.settings.retryPauseMs * 2 ** (fruitless.length - 1);
  const lookAgainAt = new Date(last.endedAt.getTime() + pauseMs);
  if (lookAgainAt <= situation.now) return undefined;
  const message = `The last round had no outcome (${failureOf(last)}); it is tried again shortly.`;
  return { kind: 'wait', waiting: { reason: 'retry', message }, lookAgainAt };
}
