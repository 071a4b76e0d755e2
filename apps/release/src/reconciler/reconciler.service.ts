import { Injectable } from '@nestjs/common';
import { BaseCheckStore } from '../base-checks/base-check-store.service.js';
import { InstallsService } from '../installs/installs.service.js';
import { MergeTrain } from '../merge-train/merge-train.service.js';
import { CardWorkStore } from '../pull-requests/card-work-store.service.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import type { Timing } from '../repositories/timing.js';
import { ComparisonThrottle } from './comparison-throttle.js';
import { ReconcileContexts } from './reconcile-contexts.service.js';
import { ReconcileRun } from './reconcile-run.js';

/** Brings one project's pull requests into line with the board, the repository and the forge. */
@Injectable()
export class Reconciler {
  readonly timing: Timing;
  private readonly throttles = new Map<string, ComparisonThrottle>();

  constructor(
    private readonly contexts: ReconcileContexts,
    private readonly store: CardWorkStore,
    private readonly bases: BaseCheckStore,
    private readonly train: MergeTrain,
    private readonly installs: InstallsService,
  ) {
    this.timing = contexts.timing;
  }

  /** Runs once, under the project's lock. Returns the delay until the next run, if one is needed. */
  async reconcile(repository: RepositoryEntity, signal: AbortSignal): Promise<number | undefined> {
    const context = this.contexts.of(repository, signal);
    const throttle = this.throttles.get(repository.project) ?? new ComparisonThrottle();
    this.throttles.set(repository.project, throttle);
    const run = new ReconcileRun(context, this.store, this.bases, this.train, throttle);
    const pauseMs = await run.run();
    const lookAgainMs = await this.installs.reconcile(context, run.tips);
    return pauseMs === undefined ? lookAgainMs : Math.min(pauseMs, lookAgainMs ?? Infinity);
  }
}
