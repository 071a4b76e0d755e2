import { Module } from '@nestjs/common';
import { OF_PROJECTS_CARD, ProjectData } from '#service';
import { PersonConsumer } from './person.consumer.js';
import { RecordConsumer } from './record.consumer.js';

const BY_CARD = ['rounds', 'judgements', 'heads', 'submissions', 'line_comments', 'reports'];

class ProjectDataService extends ProjectData {
  readonly rows = [
    ...BY_CARD.map((table) => ({ table, where: OF_PROJECTS_CARD })),
    {
      table: 'report_comments',
      where: `${OF_PROJECTS_CARD} AND reopens IS NOT NULL`,
      set: 'reopens = NULL',
    },
    { table: 'report_comments', where: OF_PROJECTS_CARD },
    { table: 'scorecards', where: 'project = $1' },
  ];
}

/** Keeps each card's record, and the scores that follow from it, in step with other services. */
@Module({
  controllers: [RecordConsumer, PersonConsumer],
  providers: [{ provide: ProjectData, useClass: ProjectDataService }],
  exports: [ProjectData],
})
export class RecordModule {}
