import { Module } from '@nestjs/common';
import { BaseChecksModule } from '../base-checks/base-checks.module.js';
import { InstallsModule } from '../installs/installs.module.js';
import { MergeTrainModule } from '../merge-train/merge-train.module.js';
import { PullRequestsModule } from '../pull-requests/pull-requests.module.js';
import { ReleasesModule } from '../releases/releases.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { ReconcileContexts } from './reconcile-contexts.service.js';
import { Reconciler } from './reconciler.service.js';
import { Scheduler } from './scheduler.service.js';

/** Runs the reconcile loop, which moves pull requests, the train and releases on. */
@Module({
  imports: [
    RepositoriesModule,
    PullRequestsModule,
    MergeTrainModule,
    ReleasesModule,
    BaseChecksModule,
    InstallsModule,
  ],
  providers: [Scheduler, Reconciler, ReconcileContexts],
  exports: [Scheduler],
})
export class ReconcilerModule {}
