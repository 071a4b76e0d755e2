import { decide } from '../decide.js';
import {
  assignedAgent,
  type Card,
  isLive,
  roundsOfVisit,
  type WorkflowState,
} from '../model/card.js';
import type { Actor } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';

export function afterPersonActed({ state, rounds }: Card): WorkflowState {
  const afterRound = rounds.at(-1)?.number ?? 0;
  return { ...state, loop: { afterRound, rejections: 0, sendbacks: 0 } };
}

/**
 * Anybody's Run lifts a Stop, or the wait for a failing base. Only a person's also lifts a person's
 * parking or a loop limit.
 */
export function afterRun(situation: Situation, by: Actor): WorkflowState {
  const { card } = situation;
  const decision = decide(situation);
  const waitsForBase = decision.kind === 'wait' && decision.waiting.reason === 'base_failed';
  const fixDespiteBase = waitsForBase || card.state.fixDespiteBase;
  const running = { started: true, stopped: false, intervention: undefined, fixDespiteBase };
  if (by.kind !== 'person') return { ...card.state, ...running };
  return { ...afterPersonActed(card), ...running, parkingNote: undefined };
}

export function afterStop({ card }: Situation): WorkflowState {
  return { ...card.state, stopped: true, mergeCommit: undefined };
}

/** Parks the card after a failure that only a person can fix. The summary names the remedy. */
export function afterLastingFailure(
  { card }: Situation,
  summary: string,
  hostRefused?: boolean,
): WorkflowState {
  const intervention = summary.trim() || 'The round failed; read its transcript, then press Run.';
  return { ...card.state, intervention, hostRefused };
}

/** An owner's decision on a host counts as a person's act, since one install may need many in turn. */
export function afterHostsDecided({ card }: Situation): WorkflowState {
  const { hostRefused, intervention, ...state } = afterPersonActed(card);
  return hostRefused ? state : { ...state, intervention };
}

/** The news is for whoever is at work. Unlike a comment, it starts no round if nobody hears it. */
export function afterHostNews({ card }: Situation): WorkflowState {
  return { ...card.state, messages: card.state.messages + 1 };
}

/** Merge is an approval of the present commit, and lets a stopped or parked card go on. */
export function afterMergePressed(situation: Situation): WorkflowState {
  const mergeCommit = pullRequestOf(situation)?.judgedCommit;
  const lifted = { stopped: false, parkingNote: undefined, rejection: undefined };
  return { ...afterPersonActed(situation.card), ...lifted, mergeCommit };
}

export function afterParking({ card }: Situation, reason: string): WorkflowState {
  return { ...card.state, parkingNote: reason, mergeCommit: undefined };
}

/** A comment goes to the agent that holds the card, if one does. */
export function afterComment(situation: Situation, by: Actor): WorkflowState {
  if (by.kind !== 'person' && by.kind !== 'key') return situation.card.state;
  return addMessageFor(situation, by, responsibleAgent(situation));
}

/** An answer goes to the agent that asked, if it has had a round in this visit. */
export function afterAnswer(situation: Situation, by: Actor, asker?: string): WorkflowState {
  const here = roundsOfVisit(situation.card).some(({ agent }) => agent === asker);
  return addMessageFor(situation, by, here ? asker : undefined);
}

/** Call this after the card has been given its new assignee. */
export function afterAssignment(situation: Situation, by: Actor): WorkflowState {
  const { card } = situation;
  const agent = assignedAgent(card);
  const atWork = card.rounds.some((round) => isLive(round) && round.agent === agent);
  if (atWork || (by.kind !== 'person' && by.kind !== 'key')) return card.state;
  const reassigned = {
    ...situation,
    card: { ...card, state: { ...card.state, recipient: undefined } },
  };
  return addMessageFor(reassigned, by, startsByItself(reassigned) ? agent : undefined);
}

function addMessageFor({ card }: Situation, by: Actor, agent?: string): WorkflowState {
  const byPerson = by.kind === 'person' && card.parkedFor !== 'loop';
  const state = byPerson ? afterPersonActed(card) : card.state;
  if (!agent) return state;
  const stopped = state.stopped && by.kind !== 'person';
  const intervention = by.kind === 'person' ? undefined : state.intervention;
  // A message may change the work, so a merge that was requested must be requested again.
  const messages = state.messages + 1;
  return { ...state, messages, recipient: agent, stopped, intervention, mergeCommit: undefined };
}

function startsByItself(situation: Situation): boolean {
  return dutiesOf(situation).some(({ playbook }) => playbook && !playbook.manual);
}

function responsibleAgent(situation: Situation): string | undefined {
  const { card } = situation;
  const live = card.rounds.find(isLive);
  if (live) return live.agent;
  const duties = dutiesOf(situation).filter(({ playbook }) => playbook && !playbook.manual);
  const reviewer = duties.find(({ kind }) => kind === 'review');
  const last = roundsOfVisit(card).at(-1)?.agent;
  const holder = [assignedAgent(card), last].find((name) =>
    duties.some(({ agent }) => agent === name),
  );
  return reviewer?.agent ?? holder ?? duties[0]?.agent;
}
