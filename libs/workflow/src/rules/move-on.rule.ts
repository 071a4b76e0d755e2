import { columnOf, revisionColumn } from '../model/columns.js';
import { type Rule, waitTentatively } from '../model/decision.js';
import { mergesHere } from '../model/judging.js';
import { isUnmerged, notGreen } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';
import { heldForHuman, isFulfilled, verdictHere } from '../rounds/progress.js';
import { boardMove } from './decisions.js';

/** The card moves on when every playbook of its column has finished. */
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
    // The wait is not tentative, because rejected work must not merge while a gate holds it here.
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
  // In a column that merges, the card moves on only when the merge has happened.
  if (mergesHere(situation) && isUnmerged(situation)) return undefined;
  return to.slug === card.column ? undefined : boardMove(situation, to, 'playbook');
};
