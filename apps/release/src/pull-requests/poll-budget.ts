import type { CardWork } from './card-work.js';

/** At two or three requests each and 120 polls an hour, this stays within GitHub's 5,000. */
const HEADS_A_POLL = 10;
/** A check that has ended changes only if somebody runs it again. */
const POLLS_BETWEEN_SETTLED = 5;

/**
 * Chooses the pull requests that this run reads from the forge one by one: the train's leader,
 * those with new events, and as many of the stalest as the poll's budget allows.
 */
export function dueForReading(works: CardWork[], pollMs: number, now = Date.now()): Set<CardWork> {
  const readAt = ({ pull }: CardWork) => pull.readTime?.getTime() ?? 0;
  const dueAt = (work: CardWork) => {
    const waits = work.pull.checksState === 'pending' || work.pull.mergeProblem;
    return readAt(work) + pollMs * (waits ? 1 : POLLS_BETWEEN_SETTLED);
  };
  const urgent = ({ change, pull }: CardWork) =>
    pull.leadsTrain || change.revision > change.settledRevision;
  const spent = works.filter((work) => readAt(work) > now - pollMs).length;
  const overdue = works
    .filter(({ pull }) => pull.state === 'open' || pull.forgePull?.state === 'closed')
    .filter((work) => !urgent(work) && dueAt(work) <= now)
    .sort((one, other) => dueAt(one) - dueAt(other));
  return new Set([...works.filter(urgent), ...overdue.slice(0, Math.max(0, HEADS_A_POLL - spent))]);
}
