import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { FactConsumer } from './fact.consumer.js';
import { RecordingsService } from './recordings.service.js';
import { TriageService } from './triage.service.js';

const OF_PROJECTS_DEMO = 'demo IN (SELECT id FROM demos WHERE project = $1)';

class ProjectDataService extends ProjectData {
  readonly rows = [
    ...['chunks', 'files'].map((table) => ({ table, where: OF_PROJECTS_DEMO })),
    ...['demos', 'cards', 'projects'].map((table) => ({ table, where: 'project = $1' })),
  ];
}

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
