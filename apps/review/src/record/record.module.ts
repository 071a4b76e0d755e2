import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { PersonConsumer } from './person.consumer.js';
import { ProjectDataService } from './project-data.service.js';
import { RecordConsumer } from './record.consumer.js';

/** Keeps each card's record, and the scores that follow from it, in step with other services. */
@Module({
  controllers: [RecordConsumer, PersonConsumer],
  providers: [{ provide: ProjectData, useClass: ProjectDataService }],
  exports: [ProjectData],
})
export class RecordModule {}
