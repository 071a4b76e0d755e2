import { Module } from '@nestjs/common';
import { AttemptsModule } from '../attempts/attempts.module.js';
import { PlacementModule } from '../placement/placement.module.js';
import { RunnersModule } from '../runners/runners.module.js';
import { QueueMetricsService } from './queue-metrics.service.js';
import { QueueController } from './queue.controller.js';

/** What other services and Prometheus ask about the queue. */
@Module({
  imports: [AttemptsModule, PlacementModule, RunnersModule],
  controllers: [QueueController],
  providers: [QueueMetricsService],
})
export class QueueModule {}
