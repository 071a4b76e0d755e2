import { Injectable } from '@nestjs/common';
import { GatewaySettings } from '../settings.js';

@Injectable()
export class TelegramSettings {
  /** Unset, there is no bot. */
  readonly token?: string;
  readonly apiRoot: string;
  readonly codeLifetimeMs: number;
  /** Between two tries at Telegram or the lock, and two looks at what other replicas noted. */
  readonly retryMs: number;

  constructor(settings: GatewaySettings) {
    this.token = settings.TELEGRAM_TOKEN;
    this.apiRoot = settings.TELEGRAM_API;
    this.codeLifetimeMs = settings.TELEGRAM_CODE_LIFETIME_MS;
    this.retryMs = settings.TELEGRAM_RETRY_MS;
  }
}
