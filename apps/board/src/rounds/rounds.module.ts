import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { JobStatusConsumer } from './job-status.consumer.js';
import { RoundController } from './round.controller.js';

@Module({
  imports: [ReconcileModule, RepositoriesModule],
  controllers: [RoundController, JobStatusConsumer],
})
export class RoundsModule {}
