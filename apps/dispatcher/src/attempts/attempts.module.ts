import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { ReplicasModule } from '../replicas/replicas.module.js';
import { AttemptsService } from './attempts.service.js';

@Module({
  imports: [JobsModule, ReplicasModule],
  providers: [AttemptsService],
  exports: [AttemptsService],
})
export class AttemptsModule {}
