import { Module } from '@nestjs/common';
import { ForgeSettingsModule } from '../forge-settings/forge-settings.module.js';
import { ReconcilerModule } from '../reconciler/reconciler.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { RemovalService } from './removal.service.js';
import { RepositoryController } from './repository.controller.js';
import { SamplesService } from './samples.service.js';
import { SurveyController } from './survey.controller.js';

/** Inspects, connects, surveys and removes the repositories of projects. */
@Module({
  imports: [RepositoriesModule, ForgeSettingsModule, ReconcilerModule],
  controllers: [RepositoryController, SurveyController],
  providers: [RemovalService, SamplesService],
})
export class ProjectsModule {}
