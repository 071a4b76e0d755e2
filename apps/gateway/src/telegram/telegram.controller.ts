import { TelegramServiceDefinition } from '#contracts/gateway/v1/telegram';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { GatewaySettings } from '../settings.js';
import { ChatLinkService } from './chat-link.service.js';

@Serves(TelegramServiceDefinition)
export class TelegramController implements Handlers<TelegramServiceDefinition> {
  constructor(
    private readonly links: ChatLinkService,
    private readonly settings: GatewaySettings,
  ) {}

  @Allow({ person: true })
  async getTelegramLink(_request: unknown, caller: CallerOf<'person'>) {
    const account = await this.links.accountOf(caller.id);
    return { enabled: !!this.settings.TELEGRAM_TOKEN, account };
  }

  @Allow({ person: true })
  async createTelegramCode(_request: unknown, caller: CallerOf<'person'>) {
    if (!this.settings.TELEGRAM_TOKEN) {
      const sentence =
        'This installation has no Telegram bot; have its operator set YARDMASTER_TELEGRAM_TOKEN.';
      throw new Refusal('FAILED_PRECONDITION', 'NO_TELEGRAM', sentence);
    }
    const bot = await this.links.botName();
    if (!bot) {
      const sentence =
        "The bot has not reached Telegram yet; try again, or look for the cause in the gateway's log.";
      throw new Refusal('FAILED_PRECONDITION', 'TELEGRAM_UNREACHED', sentence);
    }
    const expireTime = new Date(Date.now() + this.settings.TELEGRAM_CODE_LIFETIME_MS);
    const code = await this.links.createCode(caller.id, expireTime);
    return { code, bot, url: `https://t.me/${bot}?start=${code}`, expireTime };
  }

  @Allow({ person: true })
  async deleteTelegramLink(_request: unknown, caller: CallerOf<'person'>) {
    await this.links.unlink(caller.id);
    return { enabled: !!this.settings.TELEGRAM_TOKEN };
  }
}
