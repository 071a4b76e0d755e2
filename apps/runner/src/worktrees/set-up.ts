import { listPaths } from '../checkouts/change.js';
import { writeExcludes } from '../checkouts/git-config.js';
import { type FileChange, scan } from '../checkouts/scan.js';
import { HeldBack } from '../repositories/held-back.js';
import { Baseline } from './baseline.js';
import type { WorktreeContext } from './context.js';
import { saveCommit } from './saved-work.js';

/** Files by name, and each new folder as one. */
export const summarise = (changes: FileChange[]) => [
  ...new Set(changes.map(({ path, newFolder }) => newFolder ?? path)),
];

/**
 * Notes what the round's set-up has made or changed, unless that has been done. Everything that
 * looks at a worktree does this first, since set-up may have been cut short. Returns sentences for
 * the transcript.
 */
export async function noteSetUp(context: WorktreeContext): Promise<string[]> {
  const { checkout, staging, ledger, heads } = context;
  const { settingUp, start = heads.base } = ledger.read();
  if (!settingUp) return [];
  await writeExcludes(checkout);
  const found = await scan(checkout, start, staging.objects);
  const baseline = Baseline.of(found, settingUp.own);
  await writeExcludes(checkout, [...baseline.folders]);

  const notices = [];
  const left = found.changes.filter((change) => baseline.match(change));
  if (left.length > 0) {
    notices.push(
      `Set-up has left files that git does not ignore (${listPaths(summarise(left))}); they are kept out of the card's commits.`,
    );
  }
  const still = new Set(found.changes.map(({ path }) => path));
  const undone = (await staging.diff(start, settingUp.files)).filter(
    ({ path }) => !still.has(path),
  );
  if (undone.length > 0) notices.push(await saveUndone(context, settingUp.files, undone));
  ledger.saveBaseline(baseline);
  ledger.update({ settingUp: undefined });
  return notices;
}

/** A set-up command with `git clean` or `git checkout .` in it takes an earlier round's files. */
async function saveUndone(context: WorktreeContext, files: string, undone: FileChange[]) {
  const what = `Set-up has undone uncommitted changes to ${listPaths(undone.map(({ path }) => path))}`;
  try {
    return `${what}; they are saved as ${await saveCommit(context, files)}.`;
  } catch (error) {
    if (!(error instanceof HeldBack)) throw error;
    return `${what}, which could not be saved: ${error.objection.problem}.`;
  }
}
