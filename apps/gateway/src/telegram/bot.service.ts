import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Database } from '#database';
import { Loop } from '#loop';
import { GatewaySettings } from '../settings.js';
import { BotApi } from './bot-api.service.js';
import { NoticeSender } from './notice-sender.service.js';
import { Poller } from './poller.service.js';

/** Runs the bot on the replica that holds an advisory lock, as Telegram allows only one poller. */
@Injectable()
export class BotService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly loop: Loop;

  constructor(
    database: Database,
    poller: Poller,
    sender: NoticeSender,
    api: BotApi,
    settings: GatewaySettings,
  ) {
    const serve = async (lockLost: AbortSignal) => {
      const signal = AbortSignal.any([lockLost, this.stopping.signal]);
      await Promise.all([poller.run(signal), sender.run(signal)]);
    };
    this.loop = new Loop(async () => void (await database.exclusively('telegram', serve)), {
      periodMs: settings.TELEGRAM_RETRY_MS,
      onError: (error) => api.report(error),
    });
  }

  onApplicationBootstrap(): void {
    this.loop.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.loop.stop();
  }
}
