import { has, playbooksIn } from '../model/columns.js';
import { isApprover, type Move, type Waiting } from '../model/decision.js';
import { isAutoMergeColumn, type Situation } from '../model/situation.js';
import { dutiesOf } from '../rounds/duties.js';

/** Guards the columns that only some actors may enter or leave. */
export function guardedColumns(situation: Situation, move: Move): Waiting | undefined {
  const { from, to, by, cause } = move;
  if (from === to) return undefined;
  const approver = isApprover(by);
  const refuse = (reason: string, message: string) => ({ reason, message });

  if (from?.role === 'intake' && by.kind !== 'person') {
    return refuse('intake', `Only a person moves a card out of ${from.name}.`);
  }
  if (to.role === 'blocked') {
    return refuse('blocked', `${to.name} shows parked cards; put the card elsewhere and park it.`);
  }
  if (to.role === 'released' && cause !== 'release') {
    return refuse('released', `Only a release moves a card into ${to.name}.`);
  }
  if (has(to, 'protected') && !approver && cause !== 'approve') {
    return refuse('protected', `${to.name} is protected: only an approver moves a card into it.`);
  }
  if (has(to, 'done') && !mayComplete(situation, move)) {
    const message = `${to.name} is a done column: a person moves a card into it, or a merge.`;
    return refuse('done', message);
  }
  if (has(to, 'done') && isAutoMergeColumn(situation, to) && by.kind === 'person' && !approver) {
    const message = `Cards in ${to.name} merge, so an approver must move this one there.`;
    return refuse('approver', message);
  }
  if (by.kind === 'key' && !by.startsWork && pressesRun(situation, move)) {
    return refuse('starts_work', `A move to ${to.name} starts work, which this key may not do.`);
  }
  return undefined;
}

function mayComplete(situation: Situation, { by, cause, to }: Move): boolean {
  if (by.kind === 'person' || ['close', 'merge', 'release'].includes(cause)) return true;
  const leadsThere = dutiesOf(situation).some(
    ({ kind, playbook }) => kind === 'review' && playbook?.to === to.slug,
  );
  return cause === 'playbook' && leadsThere;
}

/** Dropping a card into a manual playbook's working column is the same as pressing Run. */
function pressesRun({ workflow, card }: Situation, { to }: Move): boolean {
  return playbooksIn(workflow, to, card.type).some(
    ({ manual, working }) => manual && working === to.slug,
  );
}
