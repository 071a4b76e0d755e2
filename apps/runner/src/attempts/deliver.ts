import pRetry from 'p-retry';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { outcome } from '../outcome.js';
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
  const { branch } = folder.job.round;
  const finished = reached.result === Result.SUCCEEDED;

  let savedRef: string | undefined;
  const push = async () => {
    const heads = await worktree.checkout.mirror.fetch();
    const settled = await worktree.settle(
      branch,
      heads,
      finished ? launch.commitSubject : undefined,
    );
    savedRef ??= settled.savedRef;
    await worktree.publish(settled.commit, reporter.confirmLease);
    return settled;
  };
  const { midway } = await pRetry(push, { ...RETRIES, signal: orders.lost });

  if (finished && savedRef) {
    const sentence = `The agent's work conflicts with what was pushed to ${branch} meanwhile, and is saved as ${savedRef}; run the card again.`;
    return { ...outcome(Result.FAILED, sentence), savedRef };
  }
  if (finished && midway) {
    const sentence =
      'The agent finished in the middle of a merge or a rebase; run the card again, so that it resolves the conflicts.';
    return outcome(Result.FAILED, sentence);
  }
  return { ...reached, savedRef: savedRef ?? launch.savedRef };
}
