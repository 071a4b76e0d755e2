import { isLive, type Round } from '../model/card.js';
import { findColumn, runsRounds } from '../model/columns.js';
import type { Situation } from '../model/situation.js';
import type { Column, Playbook } from '../model/workflow.js';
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
export function requiredTags(situation: Situation, columns: Column[] = []): RequiredTag[] {
  const { card, family, facts } = situation;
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

/** A round needs the tags of its playbook's columns, and a fix those of the column where it runs too. */
export function tagsOfRound(situation: Situation, round: Round): RequiredTag[] {
  const { workflow, card } = situation;
  const { from, working } = playbookOfRound(situation, round) ?? {};
  const columns = [from, working, card.column].flatMap((slug) => findColumn(workflow, slug) ?? []);
  return requiredTags(
    situation,
    columns.filter((column) => runsRounds(workflow, column)),
  );
}

/** The column into which a live round is about to carry the card. */
export function pendingCarry(situation: Situation): string | undefined {
  return situation.card.rounds
    .filter(isLive)
    .flatMap((round) => dutyOfRound(situation, round) ?? [])
    .map((duty) => carryFor(situation, duty)?.to.slug)
    .find(Boolean);
}
