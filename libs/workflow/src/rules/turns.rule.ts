import { type Rule, waitTentatively } from '../model/decision.js';
import { carryFor, dutiesOf } from '../rounds/duties.js';
import { isFulfilled, mayStart, needsNoWork } from '../rounds/progress.js';
import { blockerOf, start } from './decisions.js';

export const WAITS_FOR_RUN = { reason: 'run', message: 'Waiting for a person to press Run.' };

/** Work and read rounds run one at a time, in the order of their duties. */
export const turns: Rule = (situation) => {
  const duty = dutiesOf(situation).find(
    (each) => each.kind !== 'review' && !isFulfilled(situation, each),
  );
  if (!duty) return undefined;
  if (!mayStart(situation, duty)) return waitTentatively(WAITS_FOR_RUN);

  // A parent waits for its children in the working column, from where it pulls them. A card that
  // needs no work round passes through that column too.
  const blocker = blockerOf(situation, duty);
  const roundless = blocker ? blocker.reason === 'children' : needsNoWork(situation, duty);
  const move = roundless ? carryFor(situation, duty) : undefined;
  return move ? { kind: 'move', move } : start(situation, duty);
};
