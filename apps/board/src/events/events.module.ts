import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { EventLogService } from './event-log.service.js';
import { EventController } from './event.controller.js';

@Module({
  imports: [ReconcileModule],
  controllers: [EventController],
  providers: [EventLogService],
})
export class EventsModule {}
