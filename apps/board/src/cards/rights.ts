import type { Principal } from '../reconcile/principal.js';
import { forbidden } from '../requests/refusals.js';
import type { CardEntity } from '../storage/card.entity.js';

export type Editable = Pick<
  CardEntity,
  | 'title'
  | 'description'
  | 'criteria'
  | 'type'
  | 'priority'
  | 'assignee'
  | 'parent'
  | 'dependencies'
  | 'tags'
  | 'express'
  | 'preApproved'
  | 'baseBranch'
>;

/** Refuses the changes that are not for this hand to make. `card` is as it was before them. */
export function checkRights(
  { actor, round }: Principal,
  card: CardEntity,
  changes: Partial<Editable>,
): void {
  const approver = actor.kind === 'person' && actor.approver;
  if ('express' in changes && actor.kind !== 'person') {
    throw forbidden('Only a person marks a card express.');
  }
  if ('preApproved' in changes && !approver) {
    throw forbidden('Only an approver marks a card pre-approved.');
  }
  if ('type' in changes && card.state.branchCount > 0 && !approver) {
    throw forbidden(
      `The type decides who reviews the work on ${card.key}, so only an approver changes it now.`,
    );
  }
  if (!round) return;
  if (round.kind === 'review' && changesWhatIsAsked(changes)) {
    throw forbidden(
      `A reviewer cannot change what ${card.key} asks for; say in your verdict what is wrong with it.`,
    );
  }
  if (changesWhatIsAsked(changes) && card.rounds.some(({ verdict }) => verdict)) {
    throw forbidden(
      `${card.key} has been reviewed, so only a person changes what it asks for; ask one.`,
    );
  }
  if ('tags' in changes) throw forbidden('An agent cannot choose runner tags; ask a person.');

  // These change who works on a card, and what an agent writes never starts a round.
  const toItself =
    !!changes.assignee && 'agent' in changes.assignee && changes.assignee.agent === round.agent;
  const reassigns =
    'assignee' in changes && !(toItself && card.key === round.card && round.kind === 'work');
  const untouched = card.rounds.length === 0 && !(card.assignee && 'person' in card.assignee);
  if ((reassigns || 'type' in changes) && !untouched) {
    throw forbidden(
      `An agent cannot change the assignee or type of ${card.key}, which is under way; ask a person.`,
    );
  }
  // A parent brings runner tags, dependencies and the family's loop limit with it.
  const leavesParent = 'parent' in changes && card.parent !== null;
  const dropsDependency = card.dependencies.some(
    (key) => changes.dependencies?.includes(key) === false,
  );
  if ((leavesParent || dropsDependency) && !untouched) {
    throw forbidden(
      `An agent cannot take the parent or a dependency from ${card.key}, which is under way; ask a person.`,
    );
  }
}

/** An approver vouched for what the card asked then. Its own agents only work that out further. */
export function voidsPreApproval({ actor }: Principal, changes: Partial<Editable>): boolean {
  const trusted = actor.kind === 'round' || (actor.kind === 'person' && actor.approver);
  return !trusted && changesWhatIsAsked(changes);
}

function changesWhatIsAsked(changes: Partial<Editable>): boolean {
  return ['title', 'description', 'criteria', 'baseBranch'].some((field) => field in changes);
}
