import type { RoundTask } from '#contracts/dispatcher/v1/job';
import { contains } from '#git';
import { Refusal } from '#refusal';
import type { WorktreeContext } from './context.js';
import { remoteHeadOf } from './reconcile.js';

/** The board answers this by giving the card another name for its branch. */
export class BranchTaken extends Refusal {
  readonly branchTaken = true;

  constructor(branch: string) {
    const sentence = `The repository has a branch ${branch} that this card did not make, so it is left alone.`;
    super('FAILED_PRECONDITION', 'BRANCH_TAKEN', sentence);
  }
}

/** Refuses a taken branch before a round, when the worktree may be missing or on another branch. */
export async function claimBranch(context: WorktreeContext, { branch, newBranch }: RoundTask) {
  const { metadata, heads } = context;
  if (metadata.read().branch === branch) {
    metadata.update({ newBranch });
    await refuseTakenBranch(context);
  } else if (newBranch && heads.branches.has(branch)) throw new BranchTaken(branch);
}

/** Refuses a new branch whose name somebody else has taken, which can happen while the agent works. */
export async function refuseTakenBranch(context: WorktreeContext): Promise<void> {
  const { metadata, checkout } = context;
  const { branch = '', newBranch, pushed, founding } = metadata.read();
  const remote = remoteHeadOf(context);
  if (!newBranch || !remote) return;
  const { mirror } = checkout.origin;
  const founded =
    founding && (await mirror.has(founding)) && (await contains(mirror.git, remote, founding));
  if (!pushed && !founded) throw new BranchTaken(branch);
  metadata.update({ newBranch: false });
}
