import { columnOf, revisionColumn } from '../model/columns.js';
import { type Rule, waitTentatively } from '../model/decision.js';
import { mergesHere } from '../model/judging.js';
import { isUnmerged, notGreen } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';
import { heldForHuman, isFulfilled, verdictHere } from '../rounds/progress.js';
import { boardMove } from './board-move.js';

/** The card moves on when every subscriber of its column has finished. */
export const moveOn: Rule = (situation) => {
  const { workflow, card } = situation;
  const duties = dutiesOf(situation);
  if (!duties.every((duty) => isFulfilled(situation, duty))) return undefined;
  if (card.state.plan) return duties.length > 0 ? { kind: 'archive' } : undefined;

  const playbooks = duties.flatMap(({ playbook }) => playbook ?? []);
  const last = playbooks.at(-1);
  if (!last) return undefined;

  const revision = revisionColumn(workflow);
  if (revision && verdictHere(situation) === 'reject') {
    // Not tentative: rejected work must not merge while a gate holds it here.
    const decision = boardMove(situation, revision, 'rejection');
    return decision.kind === 'wait' ? { ...decision, tentative: false } : decision;
  }
  const waiting = playbooks.some(({ whenGreen }) => whenGreen) ? notGreen(situation) : undefined;
  if (waiting) return waitTentatively(waiting);
  const to = columnOf(workflow, last.to);
  if (heldForHuman(situation)) {
    const message = `The reviewers approve; a person moves it to ${to.name} or sends it back.`;
    return waitTentatively({ reason: 'human_review', message });
  }
  // From a column that merges, it is the merge that moves the card on.
  if (mergesHere(situation) && isUnmerged(situation)) return undefined;
  return to.slug === card.column ? undefined : boardMove(situation, to, 'playbook');
};
