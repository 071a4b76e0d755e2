import { assignedAgent, type Round, roundsOfVisit } from '../model/card.js';
import { columnOf, dispatches, findColumn, playbooksIn } from '../model/columns.js';
import type { Move, Waiting } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import { releaseJudgeOf } from '../model/work.js';
import type { Playbook, RoundKind } from '../model/workflow.js';

/**
 * A round that one agent owes the card in this visit. A duty without a playbook is a fix, a reply,
 * a plan, a filing or the verdict on a release.
 */
export interface Duty {
  kind: RoundKind;
  agent: string;
  playbook?: Playbook;
}

/** A playbook takes a card if it moves it to a working column. Its agent becomes the assignee. */
export const takesCard = (playbook?: Playbook) => !!playbook?.working && playbook.kind !== 'review';

/** All duties of this visit, fulfilled or not: work and read rounds in order, then reviews. */
export function dutiesOf(situation: Situation): Duty[] {
  const { workflow, card } = situation;
  if (card.state.plan) return workflow.planner ? [{ kind: 'read', agent: workflow.planner }] : [];
  const filer = workflow.agents.find(({ name }) => name === card.state.filer);
  if (filer) return [{ kind: 'read', agent: filer.name }];
  const judge = releaseJudgeOf(situation);
  if (judge) return [{ kind: 'review', agent: judge }];

  const playbooks = activePlaybooks(situation);
  const taker = chooseTaker(situation, playbooks.filter(takesCard));
  const others = playbooks.filter((each) => each.kind !== 'review' && !takesCard(each));
  const reviews = playbooks.filter(({ kind }) => kind === 'review').map(dutyOf);
  const turns = taker ? [...others.map(dutyOf), taker] : delegateToAssignee(situation, others);

  const duties = [...turns, ...fixUnderWay(situation, turns)];
  const { recipient } = card.state;
  if (recipient && ![...duties, ...reviews].some(({ agent }) => agent === recipient)) {
    duties.push({ kind: 'read', agent: recipient });
  }
  return [...duties, ...reviews].filter(
    (duty, index, all) =>
      workflow.agents.some(({ name }) => name === duty.agent) &&
      all.findIndex((other) => isSame(duty, other)) === index,
  );
}

export function isSame(duty: Duty, other: Duty | Round): boolean {
  return duty.kind === other.kind && duty.agent === other.agent;
}

export function dutyOfRound(situation: Situation, round: Round): Duty | undefined {
  if (round.visit !== situation.card.state.visit) return undefined;
  return dutiesOf(situation).find((duty) => isSame(duty, round));
}

/** The move into the duty's working column, unless the card has been carried in this visit. */
export function carryFor(situation: Situation, { playbook }: Duty): Move | undefined {
  const { workflow, card } = situation;
  if (!playbook?.working || playbook.from !== card.column) return undefined;
  if (card.column !== card.state.origin) return undefined;
  const to = columnOf(workflow, playbook.working);
  return { from: columnHere(situation), to, by: { kind: 'board' }, cause: 'carry' };
}

function dutyOf(playbook: Playbook): Duty {
  return { kind: playbook.kind, agent: playbook.agent, playbook };
}

/** A carry stops no round, so the playbooks of the column that the card came from still count. */
function activePlaybooks(situation: Situation): Playbook[] {
  const { workflow, card } = situation;
  const here = columnHere(situation);
  if (!dispatches(here)) return [];
  const origin = findColumn(workflow, card.state.origin) ?? here;
  const ofOrigin = playbooksIn(workflow, origin, card.type).filter(
    ({ from }) => from === origin.slug,
  );
  return [...new Set([...ofOrigin, ...playbooksIn(workflow, here, card.type)])];
}

function chooseTaker({ card }: Situation, takers: Playbook[]): Duty | undefined {
  const [first] = takers;
  if (!first) return undefined;
  const tookIt = roundsOfVisit(card).findLast((round) =>
    takers.some((playbook) => isSame(dutyOf(playbook), round)),
  );
  const agent = assignedAgent(card) ?? tookIt?.agent ?? first.agent;
  return { ...dutyOf(takers.find((playbook) => playbook.agent === agent) ?? first), agent };
}

/** An assignee that has no work playbook here takes over the first one. */
function delegateToAssignee({ card }: Situation, playbooks: Playbook[]): Duty[] {
  const agent = assignedAgent(card);
  const work = playbooks.filter(({ kind }) => kind === 'work');
  const delegated = work.some((playbook) => playbook.agent === agent) ? undefined : work[0];
  return playbooks.map((each) =>
    agent && each === delegated ? { ...dutyOf(each), agent } : dutyOf(each),
  );
}

function fixUnderWay({ card }: Situation, turns: Duty[]): Duty[] {
  const fix = roundsOfVisit(card).findLast(({ cause }) => cause === 'fix');
  return fix && !turns.some(({ kind }) => kind === 'work')
    ? [{ kind: 'work', agent: fix.agent }]
    : [];
}

export function assignedToPerson({ card: { assignee } }: Situation): Waiting | undefined {
  if (!assignee || !('person' in assignee)) return undefined;
  const message = `Assigned to ${assignee.name}, who moves it on or assigns it to an agent.`;
  return { reason: 'assignee', message };
}
