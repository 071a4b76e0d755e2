import { BotApi } from './bot-api.service.js';
import { BotService } from './bot.service.js';
import { CardActionService } from './card-action.service.js';
import { NeedConsumer } from './need.consumer.js';
import { NoticeSender } from './notice-sender.service.js';
import { NoticeService } from './notice.service.js';
import { Poller } from './poller.service.js';
import { UpdateHandler } from './update-handler.service.js';

// What a gateway with no bot does not load, grammy among it.
export const controllers = [NeedConsumer];
export const providers = [
  BotService,
  BotApi,
  CardActionService,
  NoticeSender,
  NoticeService,
  Poller,
  UpdateHandler,
];
