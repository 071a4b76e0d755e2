import { rebaseOnto, withTrailers } from '#git';
import { replaceBranch } from '../git/push.js';
import type { CardWork } from '../pull-requests/card-work.js';
import { titleOf, trailersOf } from '../pull-requests/description.js';
import { mergeStarts } from '../pull-requests/fork-points.js';
import type { PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';

const NAMED_FILES = 3;

const cause = ({ branch, baseBranch }: PullRequestEntity) =>
  `${branch} was built on commits that ${baseBranch} does not have, since the base was rewritten or changed`;

export const rebaseNotice = (pull: PullRequestEntity) =>
  `${cause(pull)}; the card's own commits have been moved onto ${pull.baseBranch} without them, and are checked and judged afresh.`;

/** Whether finished work would bring back commits that its base has lost. */
export const needsRebase = ({ state, starts }: PullRequestEntity) =>
  state === 'open' && starts.length > 0;

/**
 * Rebases the card's own commits onto its base, and force-pushes its branch. No other push by
 * Yardmaster takes commits off a card's branch.
 */
export async function rebaseBranch(
  { change, pull }: CardWork,
  { mirror, signal }: ReconcileContext,
): Promise<{ commit: string } | { blockingProblem: string }> {
  const { head, branch, baseBranch } = pull;
  const onto = pull.baseCommit ?? '';
  const fork = (await mergeStarts(mirror.git, pull.starts)) ?? onto;
  const message = withTrailers(titleOf(change), trailersOf(change));
  const committer = await mirror.committer();
  const moved = await rebaseOnto(mirror.git, committer, { head, fork, onto, message });
  const waits = (rest: string) => ({ blockingProblem: `${cause(pull)}${rest}` });

  if ('conflicts' in moved) {
    const { length } = moved.conflicts;
    const more = length > NAMED_FILES ? ` and ${length - NAMED_FILES} more` : '';
    const files = moved.conflicts.slice(0, NAMED_FILES).join(', ');
    return waits(
      `, and without them it conflicts in ${files}${more}; give feedback to have the agent rebase it, or rebase its own commits onto ${baseBranch} by hand and force-push them.`,
    );
  }
  if (moved.commit === onto) {
    return waits(', and it has nothing else; archive the card, or give feedback to start again.');
  }
  signal.throwIfAborted();
  const push = await replaceBranch(mirror, { branch, from: head, to: moved.commit });
  if (push === 'pushed') return moved;
  if (push === 'overtaken') return waits(`; its own commits are being moved onto ${baseBranch}.`);
  return waits(
    `, so it has to be replaced. ${push.problem} Or give feedback to go on under a new branch.`,
  );
}
