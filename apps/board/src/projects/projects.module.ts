import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { RemovalModule } from '../removal/removal.module.js';
import { RepositoriesModule } from '../repositories/repositories.module.js';
import { PersonConsumer } from './person.consumer.js';
import { ProjectController } from './project.controller.js';
import { ProjectService } from './project.service.js';
import { SampleService } from './sample.service.js';

@Module({
  imports: [ReconcileModule, RemovalModule, RepositoriesModule],
  controllers: [ProjectController, PersonConsumer],
  providers: [ProjectService, SampleService],
})
export class ProjectsModule {}
