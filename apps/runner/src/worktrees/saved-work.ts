import { mergeBase } from '#git';
import { joinPaths, listPaths } from '../checkouts/change.js';
import { type Objection, objectionIn } from '../repositories/held-back.js';
import { savedRefOf } from '../repositories/origin.js';
import { commitAs, formerBases, type WorktreeContext } from './context.js';
import { collectNestedWork } from './nested-work.js';
import { pushSaved, squashUnpushed } from './publisher.js';
import { rebaseOffRemovedCommits } from './reconcile.js';
import { rewrite } from './rewriter.js';
import type { Snapshot } from './snapshot.js';

/** Marks a commit that only joins the worktree's files, its first parent, with other saved work. */
const JOINS = 'Save unpushed branches, stashes and work in submodules.';

const RESTORE = 'git restore --source="$saved" --pathspec-from-file=- --pathspec-file-nul';

export interface Saved {
  ref?: string;
  /** Why some of the work is only in the worktree, as the start of a sentence. */
  unsaved?: string;
}

/** Pushes one ref that leads to everything unpushed. Its files are those of the worktree. */
export async function saveWork(context: WorktreeContext, snapshot: Snapshot): Promise<Saved> {
  const { staging, metadata } = context;
  const { pushed, saved } = metadata.read();
  const own = await rewrite(context, snapshot.files);
  const tips = new Set([own]);
  for (const other of snapshot.others) {
    if (other !== snapshot.head) tips.add(await rewrite(context, other));
  }
  const known = [pushed, ...(await formerBases(context))];
  const unknown = new Set(await staging.listNew([], [...tips], known));
  const files = await rebaseOffRemovedCommits(context, own);
  const others = [];
  for (const tip of tips) {
    if (tip !== own && unknown.has(tip)) others.push(await rebaseOffRemovedCommits(context, tip));
  }

  const nested = await collectNestedWork(context, snapshot.inSubmodules);
  const stray = [...snapshot.bulk.paths, ...nested.tooLarge];
  const unsaved = stray.length > 0 ? `Stray bulk is never pushed (${listPaths(stray)})` : undefined;
  if (!unknown.has(own) && others.length + nested.entries.length === 0) return { unsaved };

  const tree = await staging.editTree(await staging.treeOf(files), nested.entries);
  const content = [tree, ...others].join();
  if (saved?.ref && saved.content === content)
    return { ref: saved.ref, unsaved: saved.unsaved ?? unsaved };
  const isAlone = others.length + nested.entries.length === 0;
  const commit = isAlone ? files : await commitAs(context, tree, [files, ...others], JOINS);
  const result = await saveCommit(context, commit).then(
    (ref): Saved => ({ ref }),
    (error: unknown) => savePart(context, commit, objectionIn(error)),
  );
  metadata.update({ saved: { content, ...result } });
  return { ref: result.ref, unsaved: result.unsaved ?? unsaved };
}

/** Saves any work in submodules: it can never merge, and set-up or the next agent may reset it. */
export async function saveNestedWork(context: WorktreeContext, snapshot: Snapshot): Promise<Saved> {
  if (snapshot.inSubmodules.length === 0 && !context.checkout.stat('.gitmodules')) return {};
  const { entries } = await collectNestedWork(context, snapshot.inSubmodules);
  return entries.length > 0 ? saveWork(context, snapshot) : {};
}

/** Where a branch resumes saved work: at its files, without the stashes and patches beside them. */
export async function resumePointOf({ checkout }: WorktreeContext, saved: string): Promise<string> {
  const { git } = checkout.origin.mirror;
  const message = await git.run(['rev-list', '--max-count=1', '--format=%B', saved, '--']);
  return message.includes(JOINS) ? git.run(['rev-parse', `${saved}^`]) : saved;
}

/** Puts the saved patches and files of submodules in the checkout, for the agent to read. */
export async function restoreNestedWork({ checkout, staging }: WorktreeContext, saved: string) {
  const paths = (await staging.diff(`${saved}^`, saved)).map(({ path }) => path);
  if (paths.length > 0) await checkout.run(RESTORE, { env: { saved }, input: joinPaths(paths) });
}

/** Pushes one commit to a saved ref, and returns the ref. */
export async function saveCommit(context: WorktreeContext, commit: string): Promise<string> {
  const { cardUid } = context.metadata.read();
  const ref = savedRefOf(context.card, `${commit.slice(0, 12)}${cardUid ? `_${cardUid}` : ''}`);
  await pushSaved(context, commit, ref);
  return ref;
}

/** Saves what it can of work that may not be pushed whole: its files, less those at fault. */
async function savePart(
  context: WorktreeContext,
  commit: string,
  objection: Objection,
): Promise<Saved> {
  const { staging, heads } = context;
  const unsaved = objection.problem;
  if (!objection.mayBeHistory) return { unsaved };
  const fork = (await mergeBase(staging.git, commit, heads.base)) ?? heads.base;
  const atFault = new Set(objection.paths);
  const undone = (await staging.diff(fork, commit))
    .filter(({ path }) => atFault.has(path))
    .map(({ path, before }): [string, string] => [path, before]);
  const part = await squashUnpushed(context, commit, await staging.editTree(commit, undone));
  if ((await staging.listNew([], [part])).length === 0) return { unsaved };
  const saved = await saveCommit(context, part).catch(objectionIn);
  return typeof saved === 'string' ? { ref: saved, unsaved } : { unsaved };
}
