import { Result } from '#contracts/dispatcher/v1/job';
import { forgetCard } from '../disk/card-records.js';
import { retryWhileDiskFull } from '../disk/full-disk.js';
import { outcome } from '../outcomes.js';
import type { JobContext, RunnerJob } from './job-kind.js';

/** Saves what a card's worktree has not pushed, and then removes the card's files. */
export const cleanupJob = (worktree?: string): RunnerJob => ({ label: 'clean-up', worktree, run });

async function run({ folder, runner, signals, checkout, worktree }: JobContext) {
  const remove = async () => worktree?.remove();
  const saved = await retryWhileDiskFull(runner.folder, signals.detached, remove);
  const savedRef = saved?.ref;
  if (saved?.unsaved) {
    const sentence = `${saved.unsaved}, so look at ${checkout.path} there, and delete it when you are done.`;
    return { ...outcome(Result.FAILED, sentence), savedRef };
  }
  await forgetCard(runner.folder, folder.job);
  const where = savedRef ? ` What had not been pushed is in ${savedRef}.` : '';
  return { ...outcome(Result.SUCCEEDED, `The worktree is gone.${where}`), savedRef };
}
