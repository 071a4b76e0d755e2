import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { ReplicasModule } from '../replicas/replicas.module.js';
import { RunnersModule } from '../runners/runners.module.js';
import { ClaimsService } from './claims.service.js';
import { LanesService } from './lanes.service.js';
import { PlacementService } from './placement.service.js';
import { ProjectConsumer } from './project.consumer.js';
import { ResourcesService } from './resources.service.js';
import { SelectionService } from './selection.service.js';
import { UsageLimitsService } from './usage-limits.service.js';
import { WaitsService } from './waits.service.js';

@Module({
  imports: [JobsModule, ReplicasModule, RunnersModule],
  controllers: [ProjectConsumer],
  providers: [
    ClaimsService,
    LanesService,
    PlacementService,
    ResourcesService,
    SelectionService,
    UsageLimitsService,
    WaitsService,
  ],
  exports: [WaitsService],
})
export class PlacementModule {}
