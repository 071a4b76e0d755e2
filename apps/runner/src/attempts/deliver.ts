import pRetry from 'p-retry';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { listPaths } from '../checkouts/change.js';
import { failure, outcome } from '../outcome.js';
import { HeldBack } from '../repositories/held-back.js';
import type { AttemptContext } from './attend.js';

/** Enough for a hiccup of the forge, or for a push that crossed somebody else's. */
const RETRIES = { retries: 2, minTimeout: 300 };

/** Gets a work round's commits onto its branch. A finish that did not get there is a failure. */
export async function deliver(
  reached: Outcome,
  { folder, orders, reporter }: AttemptContext,
): Promise<Outcome> {
  const { worktree } = reporter;
  const launch = folder.launch.read();
  if (!worktree || !launch || !folder.job.round) return reached;
  const finished = reached.result === Result.SUCCEEDED;

  const { snapshot, objection, conflict, savedRef } = await pRetry(
    () => worktree.deliver(finished, reporter.confirmLease),
    { ...RETRIES, signal: orders.lost },
  );
  const notes = [];
  if (finished && !objection && !conflict && snapshot.uncommitted.length > 0) {
    notes.push(
      `Committed what the agent had left uncommitted: ${listPaths(snapshot.uncommitted)}.`,
    );
  }
  if (worktree.leftOut.length > 0) {
    notes.push(
      `Left out of the agent's commits, because it had not changed them itself: ${listPaths(worktree.leftOut)}.`,
    );
  }
  if (finished && snapshot.inStores.length > 0) {
    notes.push(
      `Left out, because they lie in a folder that set-up made: ${listPaths(snapshot.inStores)}.`,
    );
  }
  if (!finished && objection) notes.push(`${objection.problem}; the work stays on the runner.`);
  for (const note of notes) folder.notice(note);

  const beside = {
    notes: [...(launch.notes ?? []), ...notes],
    savedRef: savedRef ?? launch.savedRef,
  };
  if (finished && conflict) {
    const where = savedRef ? `is saved as ${savedRef}` : 'stays on the runner';
    const sentence = `The agent's work conflicts with what was pushed to ${folder.job.round.branch} meanwhile, and ${where}; run the card again.`;
    return { ...outcome(Result.FAILED, sentence), ...beside };
  }
  return { ...(finished && objection ? failure(new HeldBack(objection)) : reached), ...beside };
}
