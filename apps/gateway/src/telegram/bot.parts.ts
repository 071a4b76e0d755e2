import { BotApi } from './bot.api.js';
import { Bot } from './bot.js';
import { CardActions } from './card.actions.js';
import { Courier } from './courier.js';
import { NeedConsumer } from './need.consumer.js';
import { Notices } from './notices.js';
import { Poller } from './poller.js';
import { UpdateHandler } from './update.handler.js';

// What a gateway with no bot does not load, grammy among it.
export const controllers = [NeedConsumer];
export const providers = [Bot, BotApi, CardActions, Courier, Notices, Poller, UpdateHandler];
