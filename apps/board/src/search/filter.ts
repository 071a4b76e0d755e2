import type { SelectQueryBuilder } from 'typeorm';
import { CardFilter } from '#contracts/board/v1/card_service';
import { readChoice, readList, readPriority, readTags, readType } from '../requests/input.js';
import type { CardEntity } from '../storage/card.entity.js';
import { beginsWith } from '../storage/word-index.js';
import { numberIn, readWords } from './words.js';

/** The fields of a request that select its cards. */
export interface CardSelection {
  project: string;
  query?: string;
  parent?: string;
  filter?: CardFilter;
}

const AT_WORK = `card.key IN (SELECT rounds.card FROM rounds
  WHERE rounds.project = :project AND NOT settled AND phase NOT IN ('queued', 'stopped'))`;
const QUEUED = `card.key IN (SELECT rounds.card FROM rounds
  WHERE rounds.project = :project AND NOT settled AND phase = 'queued')`;
const STATES = {
  running: AT_WORK,
  waiting: `card.waitingReason IS NOT NULL OR ${QUEUED}`,
  needs_person: 'card.needs IS NOT NULL',
};

/** SQL for these epics and their descendants, stopping at any other epic on the board. */
const familyOf = (epics: string) => `(WITH RECURSIVE family AS (
  SELECT key FROM cards WHERE ${epics}
  UNION ALL
  SELECT child.key FROM family, LATERAL (
    SELECT key FROM cards WHERE parent = family.key AND (type <> 'epic' OR archived) OFFSET 0) child
) SELECT key FROM family)`;
const IN_EPICS = `card.key = ANY(ARRAY${familyOf('key = ANY(:epics)')})`;
const IN_NO_EPIC = `NOT EXISTS (
  SELECT FROM ${familyOf("project = :project AND type = 'epic' AND NOT archived")} taken
   WHERE taken.key = card.key)`;

/** Checks the filter, and writes the caller's id for "me". */
export function readFilter(given = CardFilter.create(), callerId: string): CardFilter {
  return {
    types: readList(given.types, 'types').map(readType),
    priorities: readList(given.priorities, 'priorities').map(readPriority),
    assignees: readList(given.assignees, 'assignees').map((name) =>
      (name === 'me' ? callerId : name).toLowerCase(),
    ),
    tags: readTags(given.tags),
    epics: readList(given.epics, 'epics').map((key) => (key === 'none' ? key : key.toUpperCase())),
    states: readList(given.states, 'states').map((state) =>
      readChoice(state, 'state', Object.keys(STATES)),
    ),
  };
}

export const selectsAll = ({ query, parent, filter = CardFilter.create() }: CardSelection) =>
  !query?.trim() && !parent && Object.values(filter).flat().length === 0;

/** Narrows a query on `card` to the selected cards. */
export function applySelection(cards: SelectQueryBuilder<CardEntity>, selection: CardSelection) {
  const { project, query = '', parent, filter = CardFilter.create() } = selection;
  const { types, priorities, assignees, tags, epics, states } = filter;
  const anyOf = (...conditions: (string | false)[]) =>
    cards.andWhere(`(${conditions.filter(Boolean).join(' OR ') || 'false'})`);

  cards.where('card.project = :project', { project, ...filter });
  if (parent) cards.andWhere('card.parent = :parent', { parent: parent.toUpperCase() });
  if (types.length > 0) cards.andWhere('card.type = ANY(:types)');
  if (priorities.length > 0) cards.andWhere('card.priority = ANY(:priorities)');
  if (tags.length > 0) cards.andWhere('card.tags && :tags');
  if (states.length > 0) anyOf(...states.map((state) => STATES[state as keyof typeof STATES]));
  if (assignees.length > 0) {
    anyOf(
      assignees.includes('none') && 'card.assignee IS NULL',
      ...['agent', 'person', 'name'].map(
        (field) => `lower(card.assignee ->> '${field}') = ANY(:assignees)`,
      ),
    );
  }
  if (epics.length > 0) {
    anyOf(epics.includes('none') && IN_NO_EPIC, epics.some((key) => key !== 'none') && IN_EPICS);
  }
  if (query.trim()) filterByText(cards, project, query);
  return cards;
}

function filterByText(cards: SelectQueryBuilder<CardEntity>, project: string, query: string) {
  const named = query.trim().toUpperCase();
  if (/^([A-Z]+)-\d+$/.exec(named)?.[1] === project) {
    cards.andWhere('card.key = :named', { named });
    return;
  }
  const words = readWords(query);
  const having = (word: string) => `SELECT card_words.card FROM card_words
    WHERE card_words.project = :project AND place IN (1, 2, 3) AND ${beginsWith(word)}`;
  const number = numberIn(query);
  if (number) {
    const values = { number, named: `${project}-${number}` };
    cards.andWhere(`card.key IN (${having(':number')} UNION ALL SELECT :named)`, values);
    return;
  }
  if (words.length === 0) cards.andWhere('false');
  for (const [index, word] of words.entries()) {
    cards.andWhere(`card.key IN (${having(`:word${index}`)})`, { [`word${index}`]: word });
  }
}
