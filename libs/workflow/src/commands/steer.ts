import { assignedAgent, type Card, type Course, isLive, roundsOfStint } from '../model/card.js';
import type { Actor } from '../model/decision.js';
import type { Situation } from '../model/situation.js';
import { pullRequestOf } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';

export function afterPersonActed({ course, rounds }: Card): Course {
  const afterRound = rounds.at(-1)?.number ?? 0;
  return { ...course, loop: { afterRound, rejections: 0, sendbacks: 0 } };
}

/** Only a person ends a parking by hand or a loop. */
export function afterRun({ card }: Situation, by: Actor): Course {
  const running = { started: true, stopped: false, intervention: undefined };
  if (by.kind !== 'person') return { ...card.course, ...running };
  return { ...afterPersonActed(card), ...running, held: undefined };
}

export function afterStop({ card }: Situation): Course {
  return { ...card.course, stopped: true, mergeCommit: undefined };
}

/** For a round that failed in a way that only a person can mend. Its summary has cause and remedy. */
export function afterLastingFailure({ card }: Situation, summary: string): Course {
  const intervention = summary.trim() || 'The round failed; read its transcript, then press Run.';
  return { ...card.course, intervention };
}

/** Merge is an approval of the present commit, and lets a stopped or parked card go on. */
export function afterMergePressed(situation: Situation): Course {
  const mergeCommit = pullRequestOf(situation)?.judgedCommit;
  const lifted = { stopped: false, held: undefined, rejection: undefined };
  return { ...afterPersonActed(situation.card), ...lifted, mergeCommit };
}

export function afterParking({ card }: Situation, reason: string): Course {
  return { ...card.course, held: reason, mergeCommit: undefined };
}

/** A comment goes to the agent that holds the card, if one does. */
export function afterComment(situation: Situation, by: Actor): Course {
  if (by.kind !== 'person' && by.kind !== 'key') return situation.card.course;
  return summon(situation, by, holderOf(situation));
}

/** An answer goes to the agent that asked, if it has had a round in this visit. */
export function afterAnswer(situation: Situation, by: Actor, asker?: string): Course {
  const here = roundsOfStint(situation.card).some(({ agent }) => agent === asker);
  return summon(situation, by, here ? asker : undefined);
}

/** For a situation in which the card has its new assignee. */
export function afterAssignment(situation: Situation, by: Actor): Course {
  const { card } = situation;
  const agent = assignedAgent(card);
  const atWork = card.rounds.some((round) => isLive(round) && round.agent === agent);
  if (atWork || (by.kind !== 'person' && by.kind !== 'key')) return card.course;
  const handedOver = {
    ...situation,
    card: { ...card, course: { ...card.course, summoned: undefined } },
  };
  return summon(handedOver, by, startsByItself(handedOver) ? agent : undefined);
}

function summon({ card }: Situation, by: Actor, agent?: string): Course {
  const byPerson = by.kind === 'person' && card.parkedFor !== 'loop';
  const course = byPerson ? afterPersonActed(card) : card.course;
  if (!agent) return course;
  const stopped = course.stopped && by.kind !== 'person';
  const intervention = by.kind === 'person' ? undefined : course.intervention;
  // What is said after Merge was pressed may change the work, so the merge waits for a new press.
  const messages = course.messages + 1;
  return { ...course, messages, summoned: agent, stopped, intervention, mergeCommit: undefined };
}

function startsByItself(situation: Situation): boolean {
  return dutiesOf(situation).some(({ playbook }) => playbook && !playbook.manual);
}

function holderOf(situation: Situation): string | undefined {
  const { card } = situation;
  const live = card.rounds.find(isLive);
  if (live) return live.agent;
  const duties = dutiesOf(situation).filter(({ playbook }) => playbook && !playbook.manual);
  const reviewer = duties.find(({ kind }) => kind === 'review');
  const last = roundsOfStint(card).at(-1)?.agent;
  const holder = [assignedAgent(card), last].find((name) =>
    duties.some(({ agent }) => agent === name),
  );
  return reviewer?.agent ?? holder ?? duties[0]?.agent;
}
