import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Database } from '#database';
import { Loop } from '#loop';
import { BotApi } from './bot.api.js';
import { Courier } from './courier.js';
import { Poller } from './poller.js';
import { TelegramSettings } from './telegram.settings.js';

/** Telegram lets one client poll for a bot. The replica with the lock does, and the others stand by. */
@Injectable()
export class Bot implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly loop: Loop;

  constructor(
    database: Database,
    poller: Poller,
    courier: Courier,
    api: BotApi,
    settings: TelegramSettings,
  ) {
    const serve = async (lockLost: AbortSignal) => {
      const signal = AbortSignal.any([lockLost, this.stopping.signal]);
      await Promise.all([poller.run(signal), courier.run(signal)]);
    };
    this.loop = new Loop(async () => void (await database.exclusively('telegram', serve)), {
      periodMs: settings.retryMs,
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
