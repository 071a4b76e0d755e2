import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { IngressModule } from '../ingress/ingress.module.js';
import { BotApi } from './bot-api.service.js';
import { BotService } from './bot.service.js';
import { CardActionService } from './card-action.service.js';
import { NeedConsumer } from './need.consumer.js';
import { NoticeSender } from './notice-sender.service.js';
import { NoticeService } from './notice.service.js';
import { TelegramModule } from './telegram.module.js';
import { UpdateHandler } from './update-handler.service.js';

/** This module and grammy are loaded only if the installation has a bot. */
@Module({
  imports: [AuditModule, IngressModule, TelegramModule],
  controllers: [NeedConsumer],
  providers: [BotService, BotApi, CardActionService, NoticeSender, NoticeService, UpdateHandler],
})
export class BotModule {}
