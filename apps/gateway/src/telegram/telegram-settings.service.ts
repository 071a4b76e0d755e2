import { Injectable } from '@nestjs/common';
import { GatewaySettings } from '../settings.js';

@Injectable()
export class TelegramSettings {
  /** Without a token there is no bot. */
  readonly token?: string;
  readonly apiRoot: string;
  readonly codeLifetimeMs: number;
  /** The pause between retries, and the interval of polling for other replicas' notices. */
  readonly retryMs: number;

  constructor(settings: GatewaySettings) {
    this.token = settings.TELEGRAM_TOKEN;
    this.apiRoot = settings.TELEGRAM_API;
    this.codeLifetimeMs = settings.TELEGRAM_CODE_LIFETIME_MS;
    this.retryMs = settings.TELEGRAM_RETRY_MS;
  }
}
