import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import type { Release } from '#contracts/release/v1/release';
import { Database } from '#database';
import { withdrawRevert } from '../merge-train/revert.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import { ReleaseSettings } from '../settings.js';
import { ReleasePoller } from './release-poller.service.js';
import {
  hasReleaseWork,
  readDelivery,
  releaseInFlight,
  requireRelease,
} from './release-queries.js';
import { isOver, isUnderWay, progressOf } from './release-state.js';
import { ReleaseStore } from './release-store.service.js';
import { type PollResult, revertKeyOf } from './revert.service.js';

/** Advances a project's releases, after its pull requests and under the same lock. */
@Injectable()
export class ReleaseReconciler {
  constructor(
    private readonly database: Database,
    private readonly store: ReleaseStore,
    private readonly poller: ReleasePoller,
    private readonly settings: ReleaseSettings,
  ) {}

  /** Returns the delay until the next run, if one is needed. */
  async reconcile(repository: RepositoryEntity, signal: AbortSignal): Promise<number | undefined> {
    if (!(await hasReleaseWork(this.database.manager, repository.project))) return undefined;
    const before = await this.begin(repository.project);
    if (!before) return undefined;
    const { again, ...polled }: PollResult = await this.poller.poll(before, repository, signal);
    signal.throwIfAborted();

    const after = await this.database.transaction(async (tx) => {
      await this.store.lock(tx, repository.project);
      const stored = await requireRelease(tx, before);
      if (isDeepStrictEqual(stored, before)) {
        return this.store.save(tx, { ...stored, problem: undefined, ...polled }, stored);
      }
      // A person has judged the release good while its revert was being put on the train.
      if (stored.state === 'released') await withdrawRevert(tx, revertKeyOf(stored));
      return undefined;
    });
    return !after || again || isOver(after) ? 0 : this.pauseOf(after);
  }

  /** Returns the release in flight, which may be one that begins now. */
  private begin(project: string): Promise<Release | undefined> {
    return this.database.transaction(async (tx) => {
      const inFlight = await this.store.lock(tx, project);
      const delivery = await readDelivery(tx, project);
      const cut = !inFlight && delivery.cadence === 'merge' && (await this.store.cut(tx, project));
      await this.store.announce(tx, project, delivery);
      return cut ? releaseInFlight(tx, project) : inFlight;
    });
  }

  private pauseOf(release: Release): number | undefined {
    const now = Date.now();
    const { until = Infinity, state } = progressOf(release, now);
    // A deadline has passed since the release was saved.
    if (state !== release.state) return 0;
    const polled = release.problem || state === 'soaking' || release.steps.some(isUnderWay);
    const pauseMs = Math.min(until - now, polled ? this.settings.RELEASE_POLL_MS : Infinity);
    return Number.isFinite(pauseMs) ? pauseMs : undefined;
  }
}
