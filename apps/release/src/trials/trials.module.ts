import { Module } from '@nestjs/common';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { TrialStore } from './trial-store.service.js';
import { TrialConsumer } from './trial.consumer.js';
import { TrialController } from './trial.controller.js';

/** Tries a project's install, set-up and check commands on its base branch. */
@Module({
  imports: [RepositoriesModule],
  controllers: [TrialController, TrialConsumer],
  providers: [TrialStore],
})
export class TrialsModule {}
