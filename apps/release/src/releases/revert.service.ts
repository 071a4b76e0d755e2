import { Injectable } from '@nestjs/common';
import type { Release, ReleaseCard } from '#contracts/release/v1/release';
import { Database } from '#database';
import { type Git, mergeFrom, withTrailers, writeCommit } from '#git';
import { asRemoteError } from '../forges/forge-error.js';
import { missingBase } from '../git/failures.js';
import { lastLanded } from '../git/history.js';
import type { Mirror } from '../git/mirror.js';
import { enqueueRevert, revertStatus } from '../merge-train/revert.js';
import { ChangeEntity } from '../pull-requests/change.entity.js';
import { titleOf, trailersOf } from '../pull-requests/description.js';
import { PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { logMerge, pushRef, savedRefsOf } from '../repositories/own-refs.js';
import { leadCardOf } from './step-jobs.js';

const MOST_CONFLICTS = 20;

/** One card's change, as the difference between two commits. */
interface CardDiff {
  card: ReleaseCard;
  change: ChangeEntity;
  from: string;
  to: string;
}

export const revertKeyOf = ({ project, number }: Release) => `${project}-revert-${number}`;

/** The fields of a release that a poll has found, and whether to run again at once. */
export type PollResult = Partial<Release> & { again?: boolean };

export type BaseContext = { mirror: Mirror; base: string; signal: AbortSignal };

/** Takes a bad release out of the base branch, by way of the merge train. */
@Injectable()
export class RevertService {
  constructor(private readonly database: Database) {}

  async revert(release: Release, context: BaseContext) {
    const { mirror, base, signal } = context;
    const { manager } = this.database;
    const key = revertKeyOf(release);
    const isEnqueued = await manager.existsBy(ChangeEntity, { card: key });
    if (!isEnqueued) return this.enqueue(release, context);
    const { mergedCommit, problem } = await revertStatus(manager, key);
    if (!mergedCommit) return { problem };

    await mirror.refresh([base], signal);
    const cards = [];
    for (const change of await this.changesOf(release, mirror, signal)) {
      cards.push(await saveRework(mirror, change, mergedCommit));
      await logMerge(mirror, change.change, null, signal).catch(asRemoteError);
    }
    return { cards, revertCommit: mergedCommit };
  }

  private async enqueue(release: Release, { mirror, base, signal }: BaseContext) {
    const { project, version } = release;
    const key = revertKeyOf(release);
    const branch = `revert/${key.toLowerCase()}`;
    const tips = await mirror.refresh([base, branch], signal);
    const [tip, found] = [tips.get(base), tips.get(branch)];
    if (!tip) return { problem: missingBase(base, `project set ${project}`) };
    const changes = await this.changesOf(release, mirror, signal);
    // The revert is built on the release, and the train merges later work into it. But a rewritten
    // base may have lost the release's commit, which must not be pushed again.
    const onto = await lastLanded(mirror.git, tip, [release.commit]);
    const made = await makeRevert(mirror, release, changes, onto);
    let commit = found;
    if (typeof made !== 'string') {
      const problem = `Reverting ${made.card} conflicts with later work in ${made.conflicts.join(', ')}; revert the release's cards by hand, and push that as the branch ${branch}.`;
      if (!commit) return { problem };
    } else if (!commit) {
      commit = made;
      await pushRef(mirror, commit, `refs/heads/${branch}`);
    } else if (!(await isSameRevert(mirror.git, commit, made, changes.length))) {
      // A revert merges without review, so an existing branch is used only if a crash left it.
      const problem = `The branch ${branch} is there already, and is not its revert; delete or rename that branch.`;
      return { problem };
    }
    const title = `Revert the release ${version}`;
    const revert = { project, key, title, branch, commit, forkPoints: [release.commit, tip] };
    await this.database.transaction(async (tx) => {
      const lead = await tx.findOneByOrFail(ChangeEntity, { card: leadCardOf(release) });
      const subject = lead.subject && (changes.length > 1 ? title : revertSubject(lead));
      await enqueueRevert(tx, { ...revert, subject, tags: lead.tags });
    });
    return { again: true };
  }

  private async changesOf({ project, cards }: Release, mirror: Mirror, signal: AbortSignal) {
    const { manager } = this.database;
    const changes: CardDiff[] = [];
    for (const card of cards) {
      const key = { project, number: card.pullRequest };
      const { mergeBase, head, forgePull } = await manager.findOneByOrFail(PullRequestEntity, key);
      const change = await manager.findOneByOrFail(ChangeEntity, { card: card.card });
      // After a squash or a rebase no branch leads to the head, so a new mirror lacks it.
      if (forgePull && !(await mirror.git.resolve(head))) {
        await mirror.fetchRefs([`refs/pull/${forgePull.number}/head`], signal);
      }
      const to = (await mirror.git.resolve(head)) ?? card.mergedCommit;
      changes.push({ card, change, from: mergeBase ?? `${card.mergedCommit}^`, to });
    }
    return changes;
  }
}

/** Undoes the cards, the latest first, in one commit each on top of `onto`. */
async function makeRevert(mirror: Mirror, release: Release, changes: CardDiff[], onto: string) {
  const { git } = mirror;
  const committer = await mirror.committer();
  let commit = onto;
  for (const { card, change, from, to } of changes.toReversed()) {
    const { tree, conflicts } = await mergeFrom(git, to, commit, from);
    if (conflicts.length > 0) return { card: card.card, conflicts: conflicts.slice(0, 3) };
    const message = `${revertSubject(change)}\n\nThe release ${release.version} was bad.`;
    commit = await writeCommit(git, committer, { tree, parents: [commit], message });
  }
  return commit;
}

/** With a template, the subject takes git's form, which tools for conventional commits accept. */
const revertSubject = (change: ChangeEntity) =>
  change.subject ? `Revert "${titleOf(change)}"` : `Revert ${titleOf(change)}`;

/** Whether `found` is an earlier result of `makeRevert`, which has now returned `made`. */
async function isSameRevert(git: Git, found: string, made: string, cards: number) {
  const startOf = (commit: string) => git.resolve(`${commit}~${cards}`);
  if ((await startOf(found)) !== (await startOf(made))) return false;
  return git.test(['diff-tree', '--quiet', found, made]);
}

/** Reapplies a card's change on top of the revert, and pushes it as the card's saved work. */
async function saveRework(mirror: Mirror, { card, change, from, to }: CardDiff, revert: string) {
  const { tree, conflicts } = await mergeFrom(mirror.git, from, revert, to);
  const text = `${titleOf(change)}\n\nMade again after its release was reverted.`;
  const rework = { tree, parents: [revert], message: withTrailers(text, trailersOf(change)) };
  const reworkCommit = await writeCommit(mirror.git, await mirror.committer(), rework);
  // The push is forced, since an aborted run may have left a ref that it never recorded.
  const ref = `${savedRefsOf(card.card)}reverted-${card.pullRequest}`;
  await pushRef(mirror, reworkCommit, ref, { force: true });
  return { ...card, reworkCommit, reworkConflicts: conflicts.slice(0, MOST_CONFLICTS) };
}
