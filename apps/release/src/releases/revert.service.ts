import { Injectable } from '@nestjs/common';
import type { Release } from '#contracts/release/v1/release';
import { Database } from '#database';
import { asRemoteError } from '../forges/forge-error.js';
import { missingBase } from '../git/failures.js';
import type { Mirror } from '../git/mirror.js';
import { enqueueRevert, revertStatus } from '../merge-train/revert.js';
import { ChangeEntity } from '../pull-requests/change.entity.js';
import { PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { logMerge } from '../repositories/merge-log.js';
import { pushRef } from '../repositories/own-refs.js';
import {
  type CardDiff,
  diffOf,
  isSameRevert,
  lastLanded,
  makeRevert,
  revertSubject,
  saveRework,
} from './revert-commits.js';
import { leadCardOf } from './step-jobs.js';

export const revertKeyOf = ({ project, number }: Release) => `${project}-revert-${number}`;

/** What a pass has found out about a release, and whether the next should follow at once. */
export type PollResult = Partial<Release> & { again?: boolean };

/** Takes a bad release out of the base branch, by way of the merge train. */
@Injectable()
export class RevertService {
  constructor(private readonly database: Database) {}

  async revert(release: Release, mirror: Mirror, base: string, signal: AbortSignal) {
    const { manager } = this.database;
    const key = revertKeyOf(release);
    if (!(await manager.existsBy(ChangeEntity, { card: key }))) {
      return this.enqueue(release, mirror, base, signal);
    }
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

  private async enqueue(
    release: Release,
    mirror: Mirror,
    base: string,
    signal: AbortSignal,
  ): Promise<PollResult> {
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
      const lead = await tx.findOneByOrFail(ChangeEntity, { card: leadCardOf(release) });
      const subject = lead.subject && (changes.length > 1 ? title : revertSubject(lead));
      await enqueueRevert(tx, { ...revert, subject, tags: lead.tags });
    });
    return { again: true };
  }

  private async changesOf({ project, cards }: Release, mirror: Mirror, signal: AbortSignal) {
    const changes: CardDiff[] = [];
    for (const card of cards) {
      const where = { project, number: card.pullRequest };
      const pull = await this.database.manager.findOneByOrFail(PullRequestEntity, where);
      const change = await this.database.manager.findOneByOrFail(ChangeEntity, { card: card.card });
      changes.push(await diffOf(mirror, { card, change }, pull, signal));
    }
    return changes;
  }
}
