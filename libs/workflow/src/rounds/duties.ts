import { assignedAgent, type Round, roundsOfStint } from '../model/card.js';
import { columnOf, dispatches, findColumn, playbooksIn } from '../model/columns.js';
import type { Move } from '../model/decision.js';
import { releaseJudgeOf } from '../model/shipment.js';
import { columnHere, type Situation } from '../model/situation.js';
import type { Playbook, RoundKind } from '../model/workflow.js';

/** One agent's part in this visit. Without a playbook it is a fix, a reply, a plan, a filing or a release's verdict. */
export interface Duty {
  kind: RoundKind;
  agent: string;
  playbook?: Playbook;
}

export const takesCard = (playbook?: Playbook) => !!playbook?.working && playbook.kind !== 'review';

/** Everything that agents owe the card in this visit, done or not: turns in order, then reviews. */
export function dutiesOf(situation: Situation): Duty[] {
  const { workflow, card } = situation;
  if (card.course.plan) return workflow.planner ? [{ kind: 'read', agent: workflow.planner }] : [];
  const filer = workflow.agents.find(({ name }) => name === card.course.filer);
  if (filer) return [{ kind: 'read', agent: filer.name }];
  const judge = releaseJudgeOf(situation);
  if (judge) return [{ kind: 'review', agent: judge }];

  const playbooks = subscribers(situation);
  const taker = chooseTaker(situation, playbooks.filter(takesCard));
  const others = playbooks.filter((each) => each.kind !== 'review' && !takesCard(each));
  const reviews = playbooks.filter(({ kind }) => kind === 'review').map(dutyOf);
  const turns = taker ? [...others.map(dutyOf), taker] : handToAssignee(situation, others);

  const duties = [...turns, ...fixUnderWay(situation, turns)];
  const { summoned } = card.course;
  if (summoned && ![...duties, ...reviews].some(({ agent }) => agent === summoned)) {
    duties.push({ kind: 'read', agent: summoned });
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
  if (round.stint !== situation.card.course.stint) return undefined;
  return dutiesOf(situation).find((duty) => isSame(duty, round));
}

/** The move into the duty's working column, unless the card has been carried in this visit. */
export function carryFor(situation: Situation, { playbook }: Duty): Move | undefined {
  const { workflow, card } = situation;
  if (!playbook?.working || playbook.from !== card.column) return undefined;
  if (card.column !== card.course.origin) return undefined;
  const to = columnOf(workflow, playbook.working);
  return { from: columnHere(situation), to, by: { kind: 'board' }, cause: 'carry' };
}

function dutyOf(playbook: Playbook): Duty {
  return { kind: playbook.kind, agent: playbook.agent, playbook };
}

/** A carry stops nothing, so the subscribers of the column that the card came from still count. */
function subscribers(situation: Situation): Playbook[] {
  const { workflow, card } = situation;
  const here = columnHere(situation);
  if (!dispatches(here)) return [];
  const origin = findColumn(workflow, card.course.origin) ?? here;
  const ofOrigin = playbooksIn(workflow, origin, card.type).filter(
    ({ from }) => from === origin.slug,
  );
  return [...new Set([...ofOrigin, ...playbooksIn(workflow, here, card.type)])];
}

function chooseTaker({ card }: Situation, takers: Playbook[]): Duty | undefined {
  const [first] = takers;
  if (!first) return undefined;
  const tookIt = roundsOfStint(card).findLast((round) =>
    takers.some((playbook) => isSame(dutyOf(playbook), round)),
  );
  const agent = assignedAgent(card) ?? tookIt?.agent ?? first.agent;
  return { ...dutyOf(takers.find((playbook) => playbook.agent === agent) ?? first), agent };
}

/** An assignee with no work playbook of its own here works by the first one. */
function handToAssignee({ card }: Situation, playbooks: Playbook[]): Duty[] {
  const agent = assignedAgent(card);
  const work = playbooks.filter(({ kind }) => kind === 'work');
  const handed = work.some((playbook) => playbook.agent === agent) ? undefined : work[0];
  return playbooks.map((each) =>
    agent && each === handed ? { ...dutyOf(each), agent } : dutyOf(each),
  );
}

function fixUnderWay({ card }: Situation, turns: Duty[]): Duty[] {
  const fix = roundsOfStint(card).findLast(({ cause }) => cause === 'fix');
  return fix && !turns.some(({ kind }) => kind === 'work')
    ? [{ kind: 'work', agent: fix.agent }]
    : [];
}
