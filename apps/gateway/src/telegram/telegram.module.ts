import { Module } from '@nestjs/common';
import { ChatLinkService } from './chat-link.service.js';
import { TelegramController } from './telegram.controller.js';

@Module({
  controllers: [TelegramController],
  providers: [ChatLinkService],
  exports: [ChatLinkService],
})
export class TelegramModule {}
