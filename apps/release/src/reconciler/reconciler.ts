import { Injectable } from '@nestjs/common';
import { Forges } from '../forges/forges.js';
import { Mirrors } from '../git-forge/mirrors.js';
import { MergeTrain } from '../merge-train/merge-train.js';
import { HostedPulls } from '../pull-requests/hosted-pulls.js';
import { WorkStore } from '../pull-requests/work.store.js';
import type { RepositoryRow } from '../repositories/repository.entity.js';
import { ReleaseSettings } from '../settings.js';
import { Pass, type Site } from './pass.js';
import { Postponer } from './postponer.js';
import { readTiming, type Timing } from './timing.js';

/** Brings one project's pull requests into line with the board, the repository and the forge. */
@Injectable()
export class Reconciler {
  readonly timing: Timing;
  private readonly publicUrl?: string;
  private readonly postponers = new Map<string, Postponer>();

  constructor(
    private readonly store: WorkStore,
    private readonly mirrors: Mirrors,
    private readonly forges: Forges,
    private readonly train: MergeTrain,
    settings: ReleaseSettings,
  ) {
    this.timing = readTiming(settings);
    this.publicUrl = settings.PUBLIC_URL;
  }

  /** One pass, under the project's lock. Returns the pause before the next, if one is needed. */
  reconcile(repository: RepositoryRow, signal: AbortSignal): Promise<number | undefined> {
    const { store, timing, publicUrl } = this;
    const mirror = this.mirrors.of(repository);
    const site: Site = {
      repository,
      mirror,
      signal,
      timing,
      forge: () => this.forges.of(repository),
    };
    if (repository.forge !== 'git') site.hosted = new HostedPulls(site, store, publicUrl);
    const postponer = this.postponers.get(repository.project) ?? new Postponer();
    this.postponers.set(repository.project, postponer);
    return new Pass(site, store, this.train, postponer).run();
  }
}
