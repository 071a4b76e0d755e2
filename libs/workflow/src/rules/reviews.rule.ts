import { isLive } from '../model/card.js';
import { type Decision, type Rule, waitTentatively } from '../model/decision.js';
import { notGreen } from '../model/work.js';
import { dutiesOf } from '../rounds/duties.js';
import { isFulfilled, mayStart, roundsOfDuty } from '../rounds/progress.js';
import { start } from './decisions.js';
import { WAITS_FOR_RUN } from './turns.rule.js';

/** Reviewers start together, once the work has finished and is green. */
export const reviews: Rule = (situation) => {
  const open = dutiesOf(situation).filter((duty) => !isFulfilled(situation, duty));
  if (open.some(({ kind }) => kind !== 'review')) return undefined;
  const due = open.filter((duty) => !roundsOfDuty(situation, duty).some(isLive));
  if (due.length === 0) return undefined;
  const waiting = notGreen(situation);
  if (waiting) return { kind: 'wait', waiting };

  const decisions = due.map((duty): Decision =>
    mayStart(situation, duty) ? start(situation, duty) : waitTentatively(WAITS_FOR_RUN),
  );
  const rounds = decisions.flatMap((decision) =>
    decision.kind === 'start' ? decision.rounds : [],
  );
  if (rounds.length > 0) return { kind: 'start', rounds };
  return decisions.toSorted((one, other) => wakesAt(one) - wakesAt(other))[0];
};

function wakesAt(decision: Decision): number {
  return ('lookAgainAt' in decision && decision.lookAgainAt?.getTime()) || Number.MAX_SAFE_INTEGER;
}
