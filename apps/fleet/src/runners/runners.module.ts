import { Module } from '@nestjs/common';
import { ProjectData } from '#service';
import { EnrolmentService } from './enrolment.service.js';
import { FleetConsumer } from './fleet.consumer.js';
import { FleetController } from './fleet.controller.js';
import { PoolsService } from './pools.service.js';
import { ProjectDataService } from './project-data.service.js';
import { RunnersService } from './runners.service.js';

@Module({
  controllers: [FleetController, FleetConsumer],
  providers: [
    EnrolmentService,
    PoolsService,
    RunnersService,
    { provide: ProjectData, useClass: ProjectDataService },
  ],
  exports: [ProjectData],
})
export class RunnersModule {}
