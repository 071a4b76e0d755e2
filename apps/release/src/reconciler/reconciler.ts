import { Injectable } from '@nestjs/common';
import { GitError } from '#git';
import { Settings } from '#service';
import { Logger } from '#telemetry';
import type { CheckSettingsRow } from '../checks/check-settings.entity.js';
import { planChecks } from '../checks/check.rules.js';
import { deleteBranch } from '../git-forge/branch.pusher.js';
import type { Mirror } from '../git-forge/mirror.js';
import { Mirrors } from '../git-forge/mirrors.js';
import { observe } from '../git-forge/pull-request.observer.js';
import { unreachable } from '../git-forge/repository.finder.js';
import { MergeTrain } from '../merge-train/merge-train.js';
import type { ChangeRow } from '../pull-requests/change.entity.js';
import { isLive } from '../pull-requests/pull-request.entity.js';
import type { Work } from '../pull-requests/work.js';
import { WorkStore } from '../pull-requests/work.store.js';
import type { RepositoryRow } from '../repositories/repository.entity.js';

/** Brings one project's pull requests into line with the board and with the repository. */
@Injectable()
export class Reconciler {
  /** How often the repository is asked what people have pushed or merged by hand. */
  readonly pollMs: number;
  /** How soon what was refused or could not be done is tried again. */
  readonly retryMs: number;

  constructor(
    private readonly store: WorkStore,
    private readonly mirrors: Mirrors,
    private readonly train: MergeTrain,
    private readonly logger: Logger,
    settings: Settings,
  ) {
    this.pollMs = settings.period('RELEASE_POLL', 30_000);
    this.retryMs = settings.period('RELEASE_RETRY', 5000);
  }

  /** One pass, under the project's lock. Returns the pause before the next, if one is needed. */
  async reconcile(repository: RepositoryRow, signal: AbortSignal): Promise<number | undefined> {
    const { cards, settings } = await this.store.load(repository.project);
    const works: Work[] = [];
    for (const { change, work } of cards) {
      const live = await this.liveWork(change, work, repository, settings);
      if (live) works.push(live);
    }
    if (works.length === 0) return undefined;

    const mirror = this.mirrors.of(repository);
    const branches = works.flatMap(({ pull }) => [pull.baseBranch, pull.branch]);
    const tips = await mirror.refresh(branches, signal).catch(keepGitError);
    const pauses = [tips instanceof GitError ? this.retryMs : this.pollMs];
    for (const work of works) {
      const seen =
        tips instanceof GitError ? tips : await observe(mirror.git, work, tips).catch(keepGitError);
      signal.throwIfAborted();
      if (seen instanceof GitError) work.pull.obstacle = unreachable(repository.url, seen);
      else work.pull = seen;
      pauses.push(planChecks(work, settings, this.retryMs) ?? Infinity);
      if (work.pull.state === 'merged') await this.removeBranch(mirror, work);
      await this.store.save(work);
    }

    const again = await this.train.advance(works, mirror, signal);
    if (again) pauses.push(again === 'now' ? 0 : this.retryMs);
    return Math.min(...pauses);
  }

  /** Closes and opens pull requests as a change asks, and returns the one that is then live. */
  private async liveWork(
    change: ChangeRow,
    latest: Work | undefined,
    { baseBranch }: RepositoryRow,
    settings: CheckSettingsRow | null,
  ): Promise<Work | undefined> {
    const { branch, commit } = change;
    if (latest && isLive(latest.pull)) {
      if (latest.pull.branch === branch) return latest;
      latest.pull = { ...latest.pull, state: 'closed', obstacle: null, refusal: null };
      planChecks(latest, settings, this.retryMs);
      await this.store.save(latest, { settle: false });
    }
    if (!commit) {
      await this.store.settle(change);
      return undefined;
    }
    // A round may push again after a person has merged its draft, and that is new work.
    const merged = latest?.pull.state === 'merged' && latest.pull.branch === branch;
    if (!merged || ![latest.pull.seenCommit, latest.pull.head].includes(commit)) {
      return this.store.open(change, commit, baseBranch);
    }
    latest.pull.seenCommit = commit;
    await this.store.save(latest);
    return undefined;
  }

  private async removeBranch(mirror: Mirror, { pull: { branch, head } }: Work): Promise<void> {
    await mirror.forget(branch).catch(keepGitError);
    const kept = await deleteBranch(mirror, branch, head).catch(keepGitError);
    if (kept) this.logger.debug({ branch, cause: kept.message }, 'A merged branch was not deleted');
  }
}

function keepGitError(error: unknown): GitError {
  if (error instanceof GitError) return error;
  throw error;
}
