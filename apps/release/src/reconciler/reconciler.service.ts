import { Injectable } from '@nestjs/common';
import { MergeTrain } from '../merge-train/merge-train.service.js';
import { CardWorkStore } from '../pull-requests/card-work-store.service.js';
import { HostedPulls } from '../pull-requests/hosted-pulls.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';
import { ForgesService } from '../repositories/forges.service.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import { readTiming, type Timing } from '../repositories/timing.js';
import { ReleaseSettings } from '../settings.js';
import { ComparisonThrottle } from './comparison-throttle.js';
import { ReconcileRun } from './reconcile-run.js';

/** Brings one project's pull requests into line with the board, the repository and the forge. */
@Injectable()
export class Reconciler {
  readonly timing: Timing;
  private readonly throttles = new Map<string, ComparisonThrottle>();

  constructor(
    private readonly store: CardWorkStore,
    private readonly mirrors: MirrorsService,
    private readonly forges: ForgesService,
    private readonly train: MergeTrain,
    private readonly settings: ReleaseSettings,
  ) {
    this.timing = readTiming(settings);
  }

  /** Runs once, under the project's lock. Returns the delay until the next run, if one is needed. */
  reconcile(repository: RepositoryEntity, signal: AbortSignal): Promise<number | undefined> {
    const { store, timing, settings } = this;
    const mirror = this.mirrors.of(repository);
    const forge = () => this.forges.of(repository);
    const context: ReconcileContext = { repository, mirror, forge, signal, timing };
    if (repository.forge !== 'git')
      context.hosted = new HostedPulls(context, store, settings.PUBLIC_URL);
    const throttle = this.throttles.get(repository.project) ?? new ComparisonThrottle();
    this.throttles.set(repository.project, throttle);
    return new ReconcileRun(context, store, this.train, throttle).run();
  }
}
