import { Injectable } from '@nestjs/common';
import type { Release } from '#contracts/release/v1/release';
import { Database } from '#database';
import { pushRef } from '../git-forge/branch.pusher.js';
import { missingBase } from '../git-forge/git.failures.js';
import { logMerge } from '../git-forge/merge-log.js';
import type { Mirror } from '../git-forge/mirror.js';
import { boardRevert, revertStatus } from '../merge-train/revert.js';
import { ChangeRow } from '../pull-requests/change.entity.js';
import { PullRequestRow } from '../pull-requests/pull-request.entity.js';
import { keepFault } from '../reconciler/fault.js';
import {
  type Brought,
  broughtBy,
  isSameRevert,
  lastLanded,
  makeRevert,
  revertSubject,
  saveRework,
} from './release.history.js';
import { leadOf } from './step.job.js';

export const revertKeyOf = ({ project, number }: Release) => `${project}-revert-${number}`;

/** What a pass has found out about a release, and whether the next should follow at once. */
export type Findings = Partial<Release> & { again?: boolean };

/** Takes a bad release out of the base branch, by way of the merge train. */
@Injectable()
export class Reverter {
  constructor(private readonly database: Database) {}

  async revert(release: Release, mirror: Mirror, base: string, signal: AbortSignal) {
    const { manager } = this.database;
    const key = revertKeyOf(release);
    if (!(await manager.existsBy(ChangeRow, { card: key }))) {
      return this.board(release, mirror, base, signal);
    }
    const { mergedCommit, problem } = await revertStatus(manager, key);
    if (!mergedCommit) return { problem };

    await mirror.refresh([base], signal);
    const cards = [];
    for (const change of await this.changesOf(release, mirror, signal)) {
      cards.push(await saveRework(mirror, change, mergedCommit));
      await logMerge(mirror, change.change, null, signal).catch(keepFault);
    }
    return { cards, revertCommit: mergedCommit };
  }

  private async board(
    release: Release,
    mirror: Mirror,
    base: string,
    signal: AbortSignal,
  ): Promise<Findings> {
    const { project, version } = release;
    const key = revertKeyOf(release);
    const branch = `revert/${key.toLowerCase()}`;
    const tips = await mirror.refresh([base, branch], signal);
    const [tip, found] = [tips.get(base), tips.get(branch)];
    if (!tip) return { problem: missingBase(base, `project set ${project}`) };
    const changes = await this.changesOf(release, mirror, signal);
    // On top of the release, later work is the train's to take in. But a base that was rewritten
    // may have lost the release's commit, which must not be pushed again.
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
      // A revert merges unjudged, so only what a crash has left is taken over.
      const problem = `The branch ${branch} is there already, and is not its revert; delete or rename that branch.`;
      return { problem };
    }
    const title = `Revert the release ${version}`;
    const revert = { project, key, title, branch, commit, forkPoints: [release.commit, tip] };
    await this.database.transaction(async (tx) => {
      const lead = await tx.findOneByOrFail(ChangeRow, { card: leadOf(release) });
      const subject = lead.subject && (changes.length > 1 ? title : revertSubject(lead));
      await boardRevert(tx, { ...revert, subject, tags: lead.tags });
    });
    return { again: true };
  }

  private async changesOf({ project, cards }: Release, mirror: Mirror, signal: AbortSignal) {
    const changes: Brought[] = [];
    for (const card of cards) {
      const where = { project, number: card.pullRequest };
      const pull = await this.database.manager.findOneByOrFail(PullRequestRow, where);
      const change = await this.database.manager.findOneByOrFail(ChangeRow, { card: card.card });
      changes.push(await broughtBy(mirror, { card, change }, pull, signal));
    }
    return changes;
  }
}
