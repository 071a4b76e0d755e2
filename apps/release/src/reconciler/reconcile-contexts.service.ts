import { Injectable } from '@nestjs/common';
import { CardWorkStore } from '../pull-requests/card-work-store.service.js';
import { HostedPulls } from '../pull-requests/hosted-pulls.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';
import { ForgesService } from '../repositories/forges.service.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import { readTiming, type Timing } from '../repositories/timing.js';
import { ReleaseSettings } from '../settings.js';

/** Gives each reconcile run its project's mirror and forge. */
@Injectable()
export class ReconcileContexts {
  readonly timing: Timing;

  constructor(
    private readonly store: CardWorkStore,
    private readonly mirrors: MirrorsService,
    private readonly forges: ForgesService,
    private readonly settings: ReleaseSettings,
  ) {
    this.timing = readTiming(settings);
  }

  of(repository: RepositoryEntity, signal: AbortSignal): ReconcileContext {
    const { store, timing, settings } = this;
    const mirror = this.mirrors.of(repository);
    const forge = () => this.forges.of(repository);
    const context: ReconcileContext = { repository, mirror, forge, signal, timing };
    if (repository.forge !== 'git')
      context.hosted = new HostedPulls(context, store, settings.PUBLIC_URL);
    return context;
  }
}
