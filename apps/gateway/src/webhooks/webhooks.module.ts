import { Module } from '@nestjs/common';
import { PeopleModule } from '../people/people.module.js';
import { DeliveryService } from './delivery.service.js';
import { SigningService } from './signing.service.js';
import { WebhookSupervisor } from './webhook-supervisor.service.js';
import { WebhookWorker } from './webhook-worker.service.js';
import { WebhookController } from './webhook.controller.js';
import { WebhookService } from './webhook.service.js';

@Module({
  imports: [PeopleModule],
  controllers: [WebhookController],
  providers: [DeliveryService, SigningService, WebhookService, WebhookSupervisor, WebhookWorker],
})
export class WebhooksModule {}
