import { type Assignee, isApprover } from '#workflow';
import type { Principal } from '../reconcile/principal.js';
import type { CardEntity } from '../storage/card.entity.js';

/** A request's change of one field. */
interface FieldChange<Value> {
  principal: Principal;
  value: Value;
  /** The card before the change. It is unset while the card is being created. */
  card?: CardEntity;
}

/** Says who may write a field, by returning the sentence that refuses everybody else. */
export type WriteRule<Value = unknown> = (change: FieldChange<Value>) => string | undefined;

export const anyone: WriteRule = () => undefined;

export function people(action: string): WriteRule {
  return ({ principal }) =>
    principal.actor.kind === 'person' ? undefined : `Only a person ${action}.`;
}

export function approvers(action: string): WriteRule {
  return ({ principal }) =>
    isApprover(principal.actor) ? undefined : `Only an approver ${action}.`;
}

export function notAgents(action: string): WriteRule {
  return ({ principal }) => principal.round && `An agent cannot ${action}; ask a person.`;
}

/** Agents may refine what a card asks for, but not as reviewers and not after a review. */
export const taskWriters: WriteRule = ({ principal: { round }, card }) => {
  if (!round || !card) return undefined;
  if (round.kind === 'review') {
    return `A reviewer cannot change what ${card.key} asks for; say in your verdict what is wrong with it.`;
  }
  if (!card.rounds.some(({ verdict }) => verdict)) return undefined;
  return `${card.key} has been reviewed, so only a person changes what it asks for; ask one.`;
};

export const typeWriters: WriteRule = (change) => {
  const { principal, card } = change;
  if (!card?.state.branchCount || isApprover(principal.actor)) return notUnderWay(change, REASSIGN);
  return `The type decides who reviews the work on ${card.key}, so only an approver changes it now.`;
};

export const assigneeWriters: WriteRule<Assignee | null> = (change) => {
  const { principal, card, value } = change;
  const { kind, agent, card: own } = principal.round ?? {};
  const toItself = !!value && 'agent' in value && value.agent === agent;
  return toItself && kind === 'work' && own === card?.key
    ? undefined
    : notUnderWay(change, REASSIGN);
};

export const parentWriters: WriteRule = (change) =>
  change.card?.parent ? notUnderWay(change, UNLINK) : undefined;

export const dependencyWriters: WriteRule<string[]> = (change) => {
  const dropsOne = change.card?.dependencies.some((key) => !change.value.includes(key));
  return dropsOne ? notUnderWay(change, UNLINK) : undefined;
};

/** The assignee and the type decide who works on a card, and no agent's edit may start a round. */
const REASSIGN = 'change the assignee or type of';
/** A parent brings runner tags, dependencies and the family's loop limit with it. */
const UNLINK = 'take the parent or a dependency from';

/** Refuses an agent once the card has had a round, or is assigned to a person. */
function notUnderWay({ principal, card }: FieldChange<unknown>, action: string) {
  if (!principal.round || !card) return undefined;
  if (card.rounds.length === 0 && !(card.assignee && 'person' in card.assignee)) return undefined;
  return `An agent cannot ${action} ${card.key}, which is under way; ask a person.`;
}
