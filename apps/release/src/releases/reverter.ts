import { Injectable } from '@nestjs/common';
import type { Release } from '#contracts/release/v1/release';
import { Database } from '#database';
import type { Mirror } from '../git-forge/mirror.js';
import { boardRevert, revertStatus } from '../merge-train/revert.js';
import { ChangeRow } from '../pull-requests/change.entity.js';
import { PullRequestRow } from '../pull-requests/pull-request.entity.js';
import {
  type Brought,
  broughtBy,
  isSameRevert,
  makeRevert,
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
    const found = (await mirror.refresh([base, branch], signal)).get(branch);
    const made = await makeRevert(
      mirror.git,
      release,
      await this.changesOf(release, mirror, signal),
    );
    let commit = found;
    if (typeof made !== 'string') {
      const problem = `Reverting ${made.card} conflicts with later work in ${made.conflicts.join(', ')}; revert the release's cards by hand, and push that as the branch ${branch}.`;
      if (!commit) return { problem };
    } else if (!commit) {
      commit = made;
      await mirror.git.run(['push', '--', mirror.url, `${commit}:refs/heads/${branch}`]);
    } else if (!(await isSameRevert(mirror.git, release, commit, made))) {
      // A revert merges unjudged, so only what a crash has left is taken over.
      const problem = `The branch ${branch} is there already, and is not its revert; delete or rename that branch.`;
      return { problem };
    }
    const revert = { project, key, title: `Revert the release ${version}`, branch, commit };
    await this.database.transaction(async (tx) => {
      const { tags } = await tx.findOneByOrFail(ChangeRow, { card: leadOf(release) });
      await boardRevert(tx, { ...revert, tags });
    });
    return { again: true };
  }

  private async changesOf({ project, cards }: Release, mirror: Mirror, signal: AbortSignal) {
    const changes: Brought[] = [];
    for (const card of cards) {
      const where = { project, number: card.pullRequest };
      const pull = await this.database.manager.findOneByOrFail(PullRequestRow, where);
      changes.push(await broughtBy(mirror, card, pull, signal));
    }
    return changes;
  }
}
