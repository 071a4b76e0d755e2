import { codeColumn, isPast } from '../model/columns.js';
import { childrenThatCount } from '../model/situation.js';
import { dutiesOf } from '../rounds/duties.js';
import { isFulfilled, mayStart } from '../rounds/progress.js';
import { type Hop, nextUnlessDone } from './hop.js';

/** An epic that has been broken down walks to the code column, from where it pulls its children. */
export const epic: Hop = {
  name: 'epic',
  route(workflow, from) {
    const code = codeColumn(workflow);
    const between =
      code && isPast(workflow, from, workflow.columns[0]) && isPast(workflow, code, from);
    return between ? nextUnlessDone(workflow, from) : undefined;
  },
  applies(situation) {
    if (situation.card.type !== 'epic') return false;
    // An epic still gets its breakdown round if a person has already given it a child.
    const reading = dutiesOf(situation).some(
      (duty) => duty.kind === 'read' && mayStart(situation, duty) && !isFulfilled(situation, duty),
    );
    return childrenThatCount(situation).length > 0 && !reading;
  },
};
