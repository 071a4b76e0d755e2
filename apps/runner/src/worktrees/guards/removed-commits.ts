import { contains } from '#git';
import { forkPointOf } from '../context.js';
import type { Guard } from './guard.js';

/** A card must not bring back commits that a rewrite has taken off the base branch. */
export const removedCommits: Guard = async (push) => {
  const { staging, heads, commit, remote } = push;
  const { commit: fork, removed } = await forkPointOf(push, commit);
  if (!removed || !fork || (remote && (await contains(staging.git, remote, fork))))
    return undefined;
  return {
    problem: `The work stands on commits that ${heads.baseBranch} no longer has, and conflicts with it as it is now`,
    fix: `commit, run \`git rebase --onto origin/${heads.baseBranch} ${fork}\` and resolve the conflicts, bringing back nothing that was removed`,
  };
};
