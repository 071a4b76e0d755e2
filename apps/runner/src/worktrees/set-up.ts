import { listPaths, splitPaths, toLatin1 } from '../checkouts/change.js';
import { writeExcludes } from '../checkouts/git-config.js';
import { type FileChange, scan } from '../checkouts/scan.js';
import type { SetUpReport } from '../holder-protocol.js';
import { objectionIn } from '../repositories/held-back.js';
import { Baseline } from './baseline.js';
import type { WorktreeContext } from './context.js';
import { saveCommit } from './saved-work.js';

/** This undoes a set-up command such as `git checkout main`, which would hide the card's commits. */
const BACK_TO_BRANCH = `
[ ! -d .git/rebase-merge ] && [ ! -d .git/rebase-apply ] || exit 0
[ "$(git symbolic-ref -q HEAD)" = "refs/heads/$branch" ] &&
  git merge-base --is-ancestor "$start" HEAD && exit 0
git checkout --quiet -B "$branch" "$start" || git checkout --quiet --force -B "$branch" "$start"
echo moved
`;

const IGNORED = 'git ls-files -z --others --ignored --exclude-standard --directory';

/** Lists changed files by name, and each new folder as one entry. */
export const summarise = (changes: FileChange[]) => [
  ...new Set(changes.map(({ path, newFolder }) => newFolder ?? path)),
];

/**
 * Records what the round's set-up has made or changed, unless that has been done. Everything that
 * reads a worktree calls this first, since set-up may have been cut short. Returns sentences for
 * the transcript.
 */
export async function recordSetUp(
  context: WorktreeContext,
  report: SetUpReport = {},
): Promise<string[]> {
  const { checkout, staging, metadata, heads } = context;
  const { settingUp, branch, start = heads.base } = metadata.read();
  if (!settingUp) return [];
  const overlays = report.overlays && {
    ...report.overlays,
    folders: report.overlays.folders.map((each) => `${toLatin1(each)}/`),
  };
  // A new clone that has only been given overlays needs no scan, which would double a warm start.
  if (report.untouched && settingUp.isPlainClone) {
    metadata.saveBaseline(new Baseline({ overlays }));
    metadata.update({ settingUp: undefined });
    return [];
  }
  const notices = [];
  if (branch && (await checkout.run(BACK_TO_BRANCH, { env: { branch, start } }))) {
    notices.push(
      `Set-up has moved the worktree away from the card's commits, so the runner has put it back on ${branch}.`,
    );
  }

  await writeExcludes(checkout);
  const found = await scan(checkout, start, staging.objects);
  const baseline = Baseline.of(found, settingUp.own, {
    overlays,
    ignored: splitPaths(await checkout.run(IGNORED)),
    runs: [...metadata.baseline.runs, [settingUp.since, Date.now()]],
  });
  await writeExcludes(checkout, baseline.stores);

  const left = found.changes.filter((change) => baseline.match(change));
  if (left.length > 0) {
    notices.push(
      `Set-up has left files that git does not ignore (${listPaths(summarise(left))}); they are kept out of the card's commits.`,
    );
  }
  const now = new Map(found.changes.map(({ path, after }) => [path, after]));
  const undone = (await staging.diff(start, settingUp.files)).filter(
    ({ path, after }) => now.get(path) !== after,
  );
  if (undone.length > 0) notices.push(await saveUndone(context, settingUp.files, undone));
  metadata.saveBaseline(baseline);
  metadata.update({ settingUp: undefined });
  return notices;
}

/** A set-up command can delete or overwrite what an earlier round has left uncommitted. */
async function saveUndone(context: WorktreeContext, files: string, undone: FileChange[]) {
  const what = `Set-up has undone or overwritten uncommitted changes to ${listPaths(undone.map(({ path }) => path))}`;
  try {
    return `${what}; they are saved as ${await saveCommit(context, files)}.`;
  } catch (error) {
    return `${what}, which could not be saved: ${objectionIn(error).problem}.`;
  }
}
