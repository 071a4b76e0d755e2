import { Injectable } from '@nestjs/common';
import { setTimeout } from 'node:timers/promises';
import { type Event, EventServiceDefinition } from '#contracts/board/v1/event';
import { Refusal } from '#refusal';
import { resumable } from '#rpc';
import { Peers } from '#service';
import { Logger } from '#telemetry';
import { GatewaySettings } from '../settings.js';
import { DeliveryService } from './delivery.service.js';
import { NOT_FAILING, type WebhookEntity } from './webhook.entity.js';
import { WebhookService } from './webhook.service.js';

const LONGEST_BACKOFF_MS = 3_600_000;

/** Ends a worker whose webhook has been paused or changed. */
class Interrupted extends Error {}

/** Delivers the project's events from a webhook's cursor on, and advances the cursor after each. */
@Injectable()
export class WebhookWorker {
  constructor(
    private readonly deliveries: DeliveryService,
    private readonly peers: Peers,
    private readonly webhooks: WebhookService,
    private readonly logger: Logger,
    private readonly settings: GatewaySettings,
  ) {}

  /** This never rejects. The supervisor restarts a worker that has ended. */
  async run(id: string, signal: AbortSignal): Promise<void> {
    try {
      const webhook = await this.webhooks.withId(id);
      if (webhook && !(await this.webhooks.whyPaused(webhook))) await this.read(webhook, signal);
    } catch (err) {
      if (signal.aborted || err instanceof Interrupted) return;
      this.logger.warn({ err, webhook: id }, 'A webhook cannot follow its events');
    }
  }

  private async read(webhook: WebhookEntity, signal: AbortSignal): Promise<void> {
    const { project, types } = webhook;
    const events = this.peers.client(EventServiceDefinition);
    // Read all types, so that the cursor keeps up and a type added later brings no old events.
    const open = () => events.watchEvents({ project, after: webhook.cursor }, { signal });
    try {
      for await (const { event } of resumable(open, ({ cursor }) => cursor, signal)) {
        if (!event) continue;
        if (types.length === 0 || types.includes(event.type)) {
          await this.deliver(webhook, event, signal);
        }
        await this.save(webhook, { ...NOT_FAILING, cursor: event.cursor });
      }
    } catch (error) {
      if (error instanceof Refusal && error.reason === 'CURSOR') {
        const problem =
          'The board no longer knows its place among the events; remove it and add it again.';
        await this.save(webhook, { problem });
      }
      throw error;
    }
  }

  private async deliver(webhook: WebhookEntity, event: Event, signal: AbortSignal): Promise<void> {
    for (;;) {
      if (webhook.retryTime) {
        await setTimeout(Math.max(0, +webhook.retryTime - Date.now()), undefined, { signal });
      }
      if (await this.webhooks.whyPaused(webhook)) throw new Interrupted();
      const { problem } = await this.deliveries.attempt(webhook, event, signal);
      if (!problem) return;
      const backoffMs = this.settings.WEBHOOK_RETRY_MS * 2 ** webhook.failures;
      await this.save(webhook, {
        problem,
        failingEvent: event.cursor,
        failures: webhook.failures + 1,
        retryTime: new Date(Date.now() + Math.min(backoffMs, LONGEST_BACKOFF_MS)),
      });
    }
  }

  private async save(webhook: WebhookEntity, changes: Partial<WebhookEntity>): Promise<void> {
    if (!(await this.webhooks.advance(webhook, changes))) throw new Interrupted();
    Object.assign(webhook, changes);
  }
}
