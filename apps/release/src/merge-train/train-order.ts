import { checkProblem } from '../checks/command-checks.js';
import type { CardWork } from '../pull-requests/card-work.js';
import { revertProblem } from './revert.js';

export interface Wait {
  reason: string;
  message: string;
}

/** Sorts the cards that are to merge: reverts, then the current leader, then the board's order. */
export function mergeOrder(works: CardWork[]): CardWork[] {
  return works
    .filter(({ change, pull }) => pull.state === 'open' && (change.isRevert || change.mergeCommit))
    .sort(
      (one, other) =>
        Number(other.change.isRevert) - Number(one.change.isRevert) ||
        Number(other.pull.leadsTrain) - Number(one.pull.leadsTrain) ||
        Buffer.compare(Buffer.from(one.change.order), Buffer.from(other.change.order)) ||
        one.pull.number - other.pull.number,
    );
}

/** Each base branch has its own queue, since a merge into one outdates no check for another. */
export function queuesOf(works: CardWork[]): CardWork[][] {
  const ordered = mergeOrder(works);
  const trunks = [...new Set(ordered.map(({ trunk }) => trunk))].sort();
  return trunks.map((trunk) => ordered.filter((work) => work.trunk === trunk));
}

/** Says why a card in the train cannot take its turn. */
export function whyNotReady(work: CardWork): Wait | undefined {
  const { change, pull, trunk } = work;
  const problem =
    pull.blockingProblem ??
    checkProblem(work) ??
    (change.isRevert ? revertProblem(pull) : undefined);
  if (problem) return { reason: 'problem', message: problem };
  if (!change.isRevert && change.mergeCommit !== pull.judgedCommit) {
    return { reason: 'judgement', message: 'It has a new commit, which must be judged first.' };
  }
  if (pull.baseBranch !== trunk) {
    const message = `It is stacked on ${change.stackedOn ?? pull.baseBranch}, which must merge first.`;
    return { reason: 'stack', message };
  }
  return failureOf(work);
}

export function failureOf({ pull, trunk }: CardWork): Wait | undefined {
  if (pull.conflicts.length > 0) {
    return { reason: 'conflict', message: `It conflicts with ${trunk}, and needs a fix.` };
  }
  if (pull.baseCheck?.state === 'failed') {
    const message = `The check fails on ${pull.baseBranch} itself; it returns once that passes.`;
    return { reason: 'failed', message };
  }
  if (pull.checksState === 'failed') {
    return { reason: 'failed', message: 'A check failed, and it needs a fix.' };
  }
  return undefined;
}

/** A revert blocks the train, or later cards would build on the bad release. Closing it unblocks. */
export const blocksTrain = ({ change, pull }: CardWork) =>
  change.isRevert && pull.forgePull?.state !== 'closed';
