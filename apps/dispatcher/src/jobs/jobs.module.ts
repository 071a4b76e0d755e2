import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { ReplicasModule } from '../replicas/replicas.module.js';
import { JobsService } from './jobs.service.js';
import { ProjectDataService } from './project-data.service.js';
import { WantedJobsConsumer } from './wanted-jobs.consumer.js';

@Module({
  imports: [ReplicasModule],
  controllers: [WantedJobsConsumer],
  providers: [JobsService, { provide: ProjectData, useClass: ProjectDataService }],
  exports: [JobsService, ProjectData],
})
export class JobsModule {}
