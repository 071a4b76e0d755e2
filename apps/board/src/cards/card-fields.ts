import type { Card } from '#contracts/board/v1/card';
import type { CreateCardRequest } from '#contracts/board/v1/card_service';
import type { Assignee, Workflow } from '#workflow';
import type { Principal } from '../reconcile/principal.js';
import type { Base } from '../repositories/repositories.service.js';
import {
  readChoice,
  readList,
  readPriority,
  readTags,
  readText,
  readTitle,
  readType,
} from '../requests/input.js';
import { forbidden } from '../requests/refusals.js';
import type { CardEntity } from '../storage/card.entity.js';
import * as rights from './rights.js';

/**
 * The fields of a card that callers write. A field that is added to `CreateCardRequest` does not
 * compile until it has a column in `CardEntity` and a row in `CARD_FIELDS`.
 */
type Field = Exclude<keyof CreateCardRequest, 'project' | 'column' | 'overrideWip' | 'requestId'>;

type GivenFields = Pick<Card, Field>;
export type FieldValues = Partial<Pick<CardEntity, Field>>;

/** The fields that other services were asked about before the project was locked. */
export interface Lookups {
  assignee?: Assignee;
  base?: Base;
}

type ReadContext = Lookups & { workflow: Workflow };

interface CardField<Given, Value> {
  /** Validates and normalises what a request gives. */
  read: (given: Given, context: ReadContext) => Value;
  writers: rights.WriteRule<Value>;
  /** The sentence that the card's history gets for a new value. */
  history: (value: Value) => string;
  /** The field is part of what the card asks for, which is what a pre-approval covers. */
  definesTask?: true;
  /** The field is too large for lists, which neither read nor return it. */
  detailOnly?: true;
}

const upperCase = (key: string) => key.toUpperCase();
const setTo = (name: string) => (value: string | string[] | null) =>
  `Set the ${name} to ${[value ?? []].flat().join(', ') || 'none'}.`;
const mark = (name: string) => (set: boolean) => `${set ? 'Set' : 'Cleared'} the mark ${name}.`;

/** Drives creating, updating and showing a card. Fields are read and recorded in this order. */
const CARD_FIELDS: { [F in Field]: CardField<GivenFields[F], CardEntity[F]> } = {
  title: {
    read: readTitle,
    writers: rights.taskWriters,
    history: () => 'Changed the title.',
    definesTask: true,
  },
  description: {
    read: (text) => readText(text, 'A description'),
    writers: rights.taskWriters,
    history: () => 'Changed the description.',
    definesTask: true,
    detailOnly: true,
  },
  criteria: {
    read: (items) => readList(items, 'criteria'),
    writers: rights.taskWriters,
    history: () => 'Changed the criteria.',
    definesTask: true,
    detailOnly: true,
  },
  type: { read: readType, writers: rights.typeWriters, history: setTo('type') },
  priority: { read: readPriority, writers: rights.anyone, history: setTo('priority') },
  assignee: {
    read: (_, context) => readAssignee(context),
    writers: rights.assigneeWriters,
    history: (to) =>
      to ? `Assigned the card to ${'agent' in to ? to.agent : to.name}.` : 'Removed the assignee.',
  },
  parent: {
    read: (key) => key?.toUpperCase() || null,
    writers: rights.parentWriters,
    history: setTo('parent'),
  },
  dependencies: {
    read: (keys) => readList(keys.map(upperCase), 'dependencies'),
    writers: rights.dependencyWriters,
    history: setTo('dependencies'),
  },
  tags: { read: readTags, writers: rights.notAgents('choose runner tags'), history: setTo('tags') },
  express: {
    read: Boolean,
    writers: rights.people('marks a card express'),
    history: mark('express'),
  },
  preApproved: {
    read: Boolean,
    writers: rights.approvers('marks a card pre-approved'),
    history: mark('pre-approved'),
  },
  baseBranch: {
    read: (_, { base }) => base?.named ?? null,
    writers: rights.notAgents("choose a card's base branch"),
    history: (branch) => `Set the base branch to ${branch ?? "the project's"}.`,
    definesTask: true,
  },
};

export const FIELDS = Object.keys(CARD_FIELDS) as Field[];
export const LIST_FIELDS = FIELDS.filter((field) => !CARD_FIELDS[field].detailOnly);
export const DETAIL_FIELDS = FIELDS.filter((field) => CARD_FIELDS[field].detailOnly);
export const TASK_FIELDS = FIELDS.filter((field) => CARD_FIELDS[field].definesTask);

export function readFields(fields: Field[], given: GivenFields, context: ReadContext) {
  const read = <F extends Field>(field: F) => CARD_FIELDS[field].read(given[field], context);
  return Object.fromEntries(fields.map((field) => [field, read(field)])) as FieldValues;
}

/** Refuses the values that the principal may not write. A new card is not passed. */
export function checkWriters(principal: Principal, values: FieldValues, card?: CardEntity): void {
  const refusalFor = <F extends Field>(field: F) =>
    CARD_FIELDS[field].writers({ principal, card, value: values[field] as CardEntity[F] });
  const [refusal] = FIELDS.flatMap((field) => (field in values && refusalFor(field)) || []);
  if (refusal) throw forbidden(refusal);
}

export function historyOf<F extends Field>(field: F, card: CardEntity): string {
  return CARD_FIELDS[field].history(card[field]);
}

/** Copies these fields from a row into the shape of a message. */
export function valuesOf(card: CardEntity, fields: Field[]): Partial<Card> {
  return Object.fromEntries(fields.map((field) => [field, card[field] ?? undefined]));
}

function readAssignee({ assignee, workflow }: ReadContext): Assignee | null {
  if (!assignee || !('agent' in assignee)) return assignee ?? null;
  const agents = workflow.agents.map(({ name }) => name);
  return { agent: readChoice(assignee.agent, 'agent', agents) };
}
