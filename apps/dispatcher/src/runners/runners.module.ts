import { Module } from '@nestjs/common';
import { AttemptsModule } from '../attempts/attempts.module.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { ReplicasModule } from '../replicas/replicas.module.js';
import { EvictionsService } from './evictions.service.js';
import { LeasesService } from './leases.service.js';
import { PresenceService } from './presence.service.js';
import { RunnerStatusConsumer } from './runner-status.consumer.js';
import { RunnerController } from './runner.controller.js';
import { StreamsService } from './streams.service.js';

@Module({
  imports: [AttemptsModule, JobsModule, ReplicasModule],
  controllers: [RunnerController, RunnerStatusConsumer],
  providers: [EvictionsService, LeasesService, PresenceService, StreamsService],
  exports: [LeasesService, StreamsService],
})
export class RunnersModule {}
