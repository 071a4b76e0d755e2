import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Loops } from '#service';
import { BotApi } from './bot-api.service.js';
import { NoticeSender } from './notice-sender.service.js';
import { UpdateHandler } from './update-handler.service.js';

/** Runs the bot on the replica that holds an advisory lock, as Telegram allows only one poller. */
@Injectable()
export class BotService {
  constructor(
    updates: UpdateHandler,
    sender: NoticeSender,
    database: Database,
    loops: Loops,
    api: BotApi,
  ) {
    const lead = async (stopping: AbortSignal) => {
      await database.exclusively('telegram', async (lockLost) => {
        const signal = AbortSignal.any([lockLost, stopping]);
        await Promise.all([updates.poll(signal), sender.run(signal)]);
      });
    };
    loops.add((stopping) => lead(stopping).catch((error: unknown) => api.report(error)), {
      periodMs: api.settings.TELEGRAM_RETRY_MS,
      failure: 'The Telegram bot has stopped',
    });
  }
}
