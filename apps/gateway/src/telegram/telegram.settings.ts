import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Settings } from '#service';

const token = z.string().regex(/^\d+:[\w-]+$/, 'expected a token from @BotFather, as in 123:ABC');
const address = z
  .url({ protocol: /^https?$/, error: 'expected an http or https URL' })
  .transform((url) => url.replace(/\/+$/, ''));

@Injectable()
export class TelegramSettings {
  /** Unset, there is no bot. */
  readonly token?: string;
  readonly apiRoot: string;
  readonly codeLifetimeMs: number;
  /** Between two tries at Telegram or the lock, and two looks at what other replicas noted. */
  readonly retryMs: number;

  constructor(settings: Settings) {
    this.token = settings.read('TELEGRAM_TOKEN', token.optional());
    this.apiRoot = settings.read('TELEGRAM_API', address.default('https://api.telegram.org'));
    this.codeLifetimeMs = settings.period('TELEGRAM_CODE_LIFETIME', 600_000);
    this.retryMs = settings.period('TELEGRAM_RETRY', 5000);
  }
}
