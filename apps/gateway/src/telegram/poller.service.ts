import { Injectable } from '@nestjs/common';
import { BotApi, POLL_SECONDS } from './bot-api.service.js';
import { ChatLinkService } from './chat-link.service.js';
import { UpdateHandler } from './update-handler.service.js';

/** Polls for updates and handles them in order. Telegram keeps each until a later poll confirms it. */
@Injectable()
export class Poller {
  constructor(
    private readonly bot: BotApi,
    private readonly links: ChatLinkService,
    private readonly handler: UpdateHandler,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    const api = this.bot.open(signal);
    let nameStored = false;
    let offset: number | undefined;
    await this.bot.repeat(signal, async () => {
      if (!nameStored) await this.links.setBotName((await api.getMe()).username);
      nameStored = true;
      const updates = await api.getUpdates({
        offset,
        timeout: POLL_SECONDS,
        allowed_updates: ['message', 'callback_query'],
      });
      // After a silent week Telegram picks the next id at random, so an old offset could hide it.
      offset = undefined;
      for (const update of updates) {
        if (signal.aborted) return;
        await this.handler.handle(api, update);
        offset = update.update_id + 1;
      }
    });
  }
}
