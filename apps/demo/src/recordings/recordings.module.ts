import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { FactConsumer } from './fact.consumer.js';
import { ProjectDataService } from './project-data.service.js';
import { RecordingsService } from './recordings.service.js';
import { TriageService } from './triage.service.js';

/** Decides which commits are recorded, and follows their jobs. */
@Module({
  controllers: [FactConsumer],
  providers: [
    RecordingsService,
    TriageService,
    { provide: ProjectData, useClass: ProjectDataService },
  ],
  exports: [RecordingsService, TriageService, ProjectData],
})
export class RecordingsModule {}
