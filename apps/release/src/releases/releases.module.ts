import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { ReleasePoller } from './release-poller.service.js';
import { ReleaseReconciler } from './release-reconciler.service.js';
import { ReleaseStore } from './release-store.service.js';
import { ReleaseConsumer } from './release.consumer.js';
import { ReleaseController } from './release.controller.js';
import { RevertService } from './revert.service.js';

/** Deploys, judges and reverts what has merged. */
@Module({
  imports: [RepositoriesModule],
  controllers: [ReleaseController, ReleaseConsumer],
  providers: [ReleaseReconciler, ReleasePoller, ReleaseStore, RevertService],
  exports: [ReleaseReconciler],
})
export class ReleasesModule {}
