import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { RepositoriesService } from './repositories.service.js';
import { SurveyService } from './survey.service.js';

@Module({
  imports: [ReconcileModule],
  providers: [RepositoriesService, SurveyService],
  exports: [RepositoriesService, SurveyService],
})
export class RepositoriesModule {}
