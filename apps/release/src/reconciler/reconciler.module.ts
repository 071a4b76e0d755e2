import { Module } from '@nestjs/common';
import { MergeTrainModule } from '../merge-train/merge-train.module.js';
import { PullRequestsModule } from '../pull-requests/pull-requests.module.js';
import { ReleasesModule } from '../releases/releases.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { Reconciler } from './reconciler.service.js';
import { Scheduler } from './scheduler.service.js';

/** Runs the reconcile loop, which moves pull requests, the train and releases on. */
@Module({
  imports: [RepositoriesModule, PullRequestsModule, MergeTrainModule, ReleasesModule],
  providers: [Scheduler, Reconciler],
  exports: [Scheduler],
})
export class ReconcilerModule {}
