import { Injectable } from '@nestjs/common';
import type { Event } from '#contracts/board/v1/event';
import { WebhookDelivery } from '#contracts/gateway/v1/webhook';
import { Database } from '#database';
import { VERSION } from '#installation';
import { encode } from '#rpc';
import { GatewaySettings } from '../settings.js';
import { SigningService } from './signing.service.js';
import type { WebhookEntity } from './webhook.entity.js';

const KEPT_DELIVERIES = 100;
const KEPT_RESPONSE_BYTES = 1024;
const UNSIGNED = {
  status: 0,
  problem: "Its secret cannot be decrypted with the server's encryption key; renew the secret.",
  response: '',
};

/** Makes one attempt to deliver an event, and records the result. */
@Injectable()
export class DeliveryService {
  constructor(
    private readonly database: Database,
    private readonly signing: SigningService,
    private readonly settings: GatewaySettings,
  ) {}

  async attempt(
    webhook: WebhookEntity,
    event: Event,
    signal?: AbortSignal,
  ): Promise<WebhookDelivery> {
    const { type, card } = event;
    const messageId = `${webhook.id}_${event.cursor}`;
    const body = JSON.stringify({ type, timestamp: event.time, data: event });
    const time = new Date();
    const headers = this.signing.headers(webhook, messageId, body);
    const outcome = headers ? await this.post(webhook.url, headers, body, signal) : UNSIGNED;
    const durationMs = Math.max(0, Date.now() - +time);
    const delivery = { messageId, type, card, time, durationMs, ...outcome };
    await this.database.manager.query(
      `WITH dropped AS (
         DELETE FROM webhook_delivery WHERE id IN
           (SELECT id FROM webhook_delivery WHERE webhook = $1 ORDER BY id DESC OFFSET $3))
       INSERT INTO webhook_delivery (webhook, delivery)
       SELECT id, $2 FROM webhook WHERE id = $1 FOR KEY SHARE`,
      [webhook.id, encode(WebhookDelivery, delivery), KEPT_DELIVERIES - 1],
    );
    return delivery;
  }

  async recent(webhook: string): Promise<WebhookDelivery[]> {
    const rows = await this.database.manager.query<{ delivery: Buffer }[]>(
      'SELECT delivery FROM webhook_delivery WHERE webhook = $1 ORDER BY id DESC',
      [webhook],
    );
    return rows.map(({ delivery }) => WebhookDelivery.decode(delivery));
  }

  private async post(url: string, signed: object, body: string, signal?: AbortSignal) {
    // AbortSignal.any would leak memory on the worker's long-lived signal with each delivery.
    const call = new AbortController();
    const abort = () => call.abort();
    const timer = setTimeout(abort, this.settings.WEBHOOK_TIMEOUT_MS);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', abort);
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: {
          ...signed,
          'content-type': 'application/json',
          'user-agent': `Yardmaster/${VERSION}`,
        },
        body,
        // Redirects are not followed, because an admin approved only this address.
        redirect: 'manual',
        signal: call.signal,
      });
      const { status } = response;
      return { status, problem: problemOf(status), response: await beginningOf(response) };
    } catch (error) {
      signal?.throwIfAborted();
      const problem = call.signal.aborted
        ? `There was no answer within ${this.settings.WEBHOOK_TIMEOUT_MS / 1000} seconds.`
        : `The address cannot be reached (${causeOf(error as Error)}).`;
      return { status: 0, problem, response: '' };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }
}

function problemOf(status: number): string {
  if (status < 300) return '';
  const hint = status < 400 ? ', and redirects are not followed' : '';
  return `The answer was ${status}${hint}.`;
}

function causeOf({ cause, message }: Error): string {
  if (!(cause instanceof Error)) return message;
  return (cause as NodeJS.ErrnoException).code ?? cause.message;
}

async function beginningOf({ body }: Response): Promise<string> {
  let read = Buffer.alloc(0);
  try {
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      read = Buffer.concat([read, chunk]);
      if (read.length >= KEPT_RESPONSE_BYTES) break;
    }
  } catch {
    // The status alone decides the outcome, so a broken or endless body is shown as far as read.
  }
  return read.subarray(0, KEPT_RESPONSE_BYTES).toString();
}
