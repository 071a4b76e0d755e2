import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Api, GrammyError, HttpError, type RawApi } from 'grammy';
import type { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentFor } from '#company-proxy';
import { Logger } from '#telemetry';
import { GatewaySettings } from '../settings.js';

export const POLL_SECONDS = 25;

/** Previews are off, because Telegram would fetch any URL that an agent wrote. */
export const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

/** The client for Telegram's Bot API, and the one place where its failures are logged. */
@Injectable()
export class BotApi implements OnModuleInit {
  private lastCause?: string;
  private agent?: Agent;

  constructor(
    readonly settings: GatewaySettings,
    private readonly logger: Logger,
  ) {}

  /** grammy does not use Node's `fetch`, so it has to be told of a company's proxy. */
  async onModuleInit(): Promise<void> {
    const { TELEGRAM_TOKEN: token, TELEGRAM_API: apiRoot } = this.settings;
    if (token) this.agent = await agentFor(apiRoot);
  }

  /** Returns a client whose calls are all aborted by the signal. */
  open(signal: AbortSignal): RawApi {
    const { TELEGRAM_TOKEN: token = '', TELEGRAM_API: apiRoot } = this.settings;
    const baseFetchConfig = this.agent && { agent: this.agent };
    const api = new Api(token, { apiRoot, baseFetchConfig, timeoutSeconds: POLL_SECONDS + 10 });
    // grammy types its signals as those of a polyfill.
    api.config.use((call, method, payload) => call(method, payload, signal as never));
    return api.raw;
  }

  /** Repeats a step until aborted. After a failure it backs off, for as long as Telegram asks. */
  async repeat(signal: AbortSignal, step: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      await step().catch(async (error: unknown) => {
        if (signal.aborted) return;
        this.report(error);
        const seconds = error instanceof GrammyError ? error.parameters.retry_after : undefined;
        const pauseMs = seconds ? seconds * 1000 : this.settings.TELEGRAM_RETRY_MS;
        await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
      });
    }
  }

  /** Logs only a message: grammy's errors hold the request's URL, which contains the token. */
  report(error: unknown): void {
    const cause = causeOf(error).replaceAll(this.settings.TELEGRAM_TOKEN ?? '', 'TOKEN');
    this.logger[cause === this.lastCause ? 'debug' : 'warn'](`Telegram: ${cause}`);
    this.lastCause = cause;
  }
}

export function isRefused(error: unknown, ...codes: number[]): boolean {
  return error instanceof GrammyError && codes.includes(error.error_code);
}

function causeOf(error: unknown): string {
  if (isRefused(error, 401, 404)) {
    return "the bot's token was refused; check YARDMASTER_TELEGRAM_TOKEN and YARDMASTER_TELEGRAM_API.";
  }
  if (isRefused(error, 409)) {
    return "another program takes this bot's updates; give each installation a bot of its own.";
  }
  if (error instanceof HttpError) {
    const { code = 'no answer' } = error.error as { code?: string };
    return `the Bot API cannot be reached (${code}); messages wait until it can.`;
  }
  return String(error);
}
