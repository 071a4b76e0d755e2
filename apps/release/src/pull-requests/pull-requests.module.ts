import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { CardWorkStore } from './card-work-store.service.js';
import { ChangeConsumer } from './change.consumer.js';
import { PullRequestMetrics } from './pull-request-metrics.service.js';
import { PullRequestController } from './pull-request.controller.js';

/** Stores each card's change and pull requests, and serves their diffs. */
@Module({
  imports: [RepositoriesModule],
  controllers: [PullRequestController, ChangeConsumer],
  providers: [CardWorkStore, PullRequestMetrics],
  exports: [CardWorkStore],
})
export class PullRequestsModule {}
