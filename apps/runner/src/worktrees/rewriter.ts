import { type Commit, mergeBase, mergeTrees, readCommits, withTrailers, writeCommit } from '#git';
import { type Change, isGitlink, toLatin1 } from '../checkouts/change.js';
import { findRenormalised } from '../checkouts/renormalised.js';
import { readSubmodules } from '../repositories/gitmodules.js';
import { formerBases, type WorktreeContext } from './context.js';
import { EMPTY_TREE } from './staging.js';

/**
 * Returns the commit that is pushed in place of an agent's head. Each new commit is written again
 * with the project's identity, the round's trailers and a signature, and without the files that are
 * not the agent's work. A commit is rewritten only once, so each push adds to the one before.
 */
export async function rewrite(context: WorktreeContext, head: string): Promise<string> {
  const { staging, metadata } = context;
  const { rewritten = {}, pushed, start } = metadata.read();
  if (rewritten[head]) return rewritten[head];
  if (head === start || head === pushed) return head;
  const former = await formerBases(context);
  const done = [pushed, start, ...Object.entries(rewritten).flat(), ...former];
  const { commits: ids, boundary } = await staging.newCommits([head], done);
  if (ids.length === 0) return head;

  const commits = await readCommits(staging.git, [head, ...boundary.map((id) => `^${id}`)]);
  const ownLine = firstParentLine(commits, head);
  const { email } = context.checkout.origin.committer;
  for (const commit of commits) {
    const parents = commit.parents.map((parent) => rewritten[parent] ?? parent);
    const isOwn = ownLine.has(commit.id) || commit.committer.email === email;
    // History that the agent has merged from elsewhere keeps its ids.
    if (!isOwn && parents.join() === commit.parents.join()) continue;
    // After `git init` or on an orphan branch, the work would have nothing in common with the base.
    if (parents.length === 0 && ownLine.has(commit.id) && start) parents.push(start);
    rewritten[commit.id] = await rewriteOne(context, commit, parents);
  }
  if (metadata.baseline.omitted.size > 0) metadata.saveBaseline();
  metadata.update({ rewritten });
  return rewritten[head] ?? head;
}

function firstParentLine(commits: Commit[], head: string): Set<string> {
  const firstParents = new Map(commits.map(({ id, parents }) => [id, parents[0]]));
  const line = new Set<string>();
  for (let id: string | undefined = head; id; id = firstParents.get(id)) line.add(id);
  return line;
}

async function rewriteOne(
  context: WorktreeContext,
  commit: Commit,
  parents: string[],
): Promise<string> {
  const { checkout, staging, metadata } = context;
  const [first = EMPTY_TREE, second] = parents;
  // The files as they would be if the commit changed nothing of its own.
  const untouched = second ? (await mergeTrees(staging.git, first, second)).tree : first;
  const changes = await staging.diff(untouched, commit.tree);
  const undone = await notTheAgents(context, commit, changes, untouched);
  const tree = await staging.editTree(commit.tree, undone);
  for (const [path] of undone) metadata.baseline.omitted.add(path);
  // A commit that has become empty is dropped, as is the one that `keep` adds if it adds nothing.
  const mayBeDropped = undone.length > 0 || metadata.baseline.keepsAny;
  if (mayBeDropped && parents.length === 1 && (await staging.sameFiles(tree, first))) return first;

  const { committer } = checkout.origin;
  // A cherry-picked commit keeps its author.
  const isPicked = commit.author.email !== commit.committer.email;
  return writeCommit(staging.git, committer, {
    tree,
    parents,
    author: isPicked ? commit.author : { ...committer, date: commit.author.date },
    date: commit.committer.date,
    message: withTrailers(commit.message, metadata.read().trailers ?? []),
  });
}

/** The entries that take back those of a commit's changes that the agent did not make. */
async function notTheAgents(
  context: WorktreeContext,
  commit: Commit,
  changes: Change[],
  untouched: string,
): Promise<[path: string, side: string][]> {
  const { baseline } = context.metadata;
  await extendBaseline(context, changes);
  const matches = changes.filter((change) => baseline.match(change));
  const changedByCard = new Set(
    matches.length > 0 ? await changedSinceFork(context, commit, untouched) : [],
  );
  const entries: [path: string, side: string][] = [];
  for (const change of matches) {
    // An agent that changes a file back to set-up's version means to drop its own change of it.
    const { before } = (changedByCard.has(change.path) && baseline.match(change)) || change;
    if (before !== change.after) entries.push([change.path, before]);
  }
  for (const { path, before } of await strayGitlinks(context, commit, changes)) {
    entries.push([path, before]);
  }
  return entries;
}

/** Some changes that are not the agent's only show once it has committed them. */
async function extendBaseline({ checkout, staging, metadata }: WorktreeContext, changes: Change[]) {
  const { baseline } = metadata;
  const unknown = changes.filter((change) => !baseline.match(change));
  // A commit that changes the attributes renormalises on purpose.
  const renormalised = changes.some(({ path }) => /(^|\/)\.gitattributes$/.test(path))
    ? []
    : await findRenormalised(checkout, unknown, { objects: staging.objects });
  baseline.add([...renormalised, ...baseline.findUnignored(checkout, unknown)]);
}

async function changedSinceFork({ staging, heads }: WorktreeContext, { id }: Commit, tree: string) {
  const fork = await mergeBase(staging.git, id, heads.base);
  return fork ? (await staging.diff(fork, tree)).map(({ path }) => path) : [];
}

/** `git add` makes a gitlink of a nested repository, which nobody could ever check out. */
async function strayGitlinks({ staging }: WorktreeContext, { id }: Commit, changes: Change[]) {
  const gitlinks = changes.filter(({ after }) => isGitlink(after));
  if (gitlinks.length === 0) return [];
  const declared = (await readSubmodules(staging.git, id)).map(({ path }) => toLatin1(path));
  return gitlinks.filter(({ path }) => !declared.includes(path));
}
