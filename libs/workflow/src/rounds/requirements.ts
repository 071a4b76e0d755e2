import { isLive, type Round } from '../model/card.js';
import { findColumn } from '../model/columns.js';
import type { Situation } from '../model/situation.js';
import type { Playbook } from '../model/workflow.js';
import { carryFor, dutyOfRound } from './duties.js';

export interface RequiredTag {
  name: string;
  source: string;
}

/** The playbook whose prompt and limits a round follows. A fix follows its agent's work playbook. */
export function playbookOfRound(situation: Situation, round: Round): Playbook | undefined {
  const own = dutyOfRound(situation, round)?.playbook;
  if (own || round.kind !== 'work') return own;
  const { playbooks } = situation.workflow;
  return playbooks.find(({ kind, agent }) => kind === 'work' && agent === round.agent);
}

/** The tags that a runner needs for a card's job, each with the first place that asks for it. */
export function requiredTags(situation: Situation, playbook?: Playbook): RequiredTag[] {
  const { workflow, card, family, facts } = situation;
  const columns = [playbook?.from, playbook?.working].flatMap(
    (slug) => findColumn(workflow, slug) ?? [],
  );
  const sources = [
    { tags: facts.settings.tags, source: 'the project' },
    ...family.ancestors.toReversed().map(({ tags, key }) => ({ tags, source: key })),
    { tags: card.tags, source: 'the card' },
    ...columns.map(({ tags, name }) => ({ tags, source: `the column ${name}` })),
  ];
  return sources
    .flatMap(({ tags, source }) => tags.map((name) => ({ name, source })))
    .filter((tag, index, all) => all.findIndex(({ name }) => name === tag.name) === index);
}

/** The column into which a live round is about to carry the card. */
export function pendingCarry(situation: Situation): string | undefined {
  return situation.card.rounds
    .filter(isLive)
    .flatMap((round) => dutyOfRound(situation, round) ?? [])
    .map((duty) => carryFor(situation, duty)?.to.slug)
    .find(Boolean);
}
