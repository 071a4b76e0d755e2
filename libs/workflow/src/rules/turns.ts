import { type Rule, waitTentatively } from '../model/decision.js';
import { dutiesOf } from '../rounds/duties.js';
import { isFulfilled, mayStart } from '../rounds/progress.js';
import { carryFor, start } from '../rounds/start.js';

export const WAITS_FOR_RUN = { reason: 'run', message: 'Waiting for a person to press Run.' };

/** Work and read rounds take turns. */
export const turns: Rule = (situation) => {
  const duty = dutiesOf(situation).find(
    (each) => each.kind !== 'review' && !isFulfilled(situation, each),
  );
  if (!duty) return undefined;
  if (!mayStart(situation, duty)) return waitTentatively(WAITS_FOR_RUN);

  const decision = start(situation, duty);
  // A parent waits for its children in the working column, from where it pulls them. An epic whose
  // children are done passes through it without a round.
  const isParent = situation.card.type === 'epic' && situation.family.children.length > 0;
  const roundless =
    decision.kind === 'wait'
      ? decision.waiting.reason === 'children'
      : isParent && duty.kind === 'work';
  const move = roundless ? carryFor(situation, duty) : undefined;
  return move ? { kind: 'move', move } : decision;
};
