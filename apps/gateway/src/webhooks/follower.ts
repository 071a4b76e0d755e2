import { Injectable } from '@nestjs/common';
import { setTimeout } from 'node:timers/promises';
import { type Event, EventServiceDefinition } from '#contracts/board/v1/event';
import { Refusal } from '#refusal';
import { resumable } from '#rpc';
import { Peers } from '#service';
import { Logger } from '#telemetry';
import { GatewaySettings } from '../settings.js';
import { Deliveries } from './deliveries.js';
import { NOT_FAILING, type WebhookRow } from './webhook.entity.js';
import { Webhooks } from './webhooks.js';

const LONGEST_PAUSE_MS = 3_600_000;

/** Ends a follower whose webhook has been paused or changed. */
class Interrupted extends Error {}

/** Reads the project's stream from a webhook's cursor, and moves that on as each event is taken. */
@Injectable()
export class Follower {
  private readonly firstPauseMs: number;

  constructor(
    private readonly deliveries: Deliveries,
    private readonly peers: Peers,
    private readonly webhooks: Webhooks,
    private readonly logger: Logger,
    settings: GatewaySettings,
  ) {
    this.firstPauseMs = settings.WEBHOOK_RETRY_MS;
  }

  /** Never rejects. Whoever finds it ended starts it again. */
  async follow(id: string, signal: AbortSignal): Promise<void> {
    try {
      const webhook = await this.webhooks.withId(id);
      if (webhook && !(await this.webhooks.whyPaused(webhook))) await this.read(webhook, signal);
    } catch (err) {
      if (signal.aborted || err instanceof Interrupted) return;
      this.logger.warn({ err, webhook: id }, 'A webhook cannot follow its events');
    }
  }

  private async read(webhook: WebhookRow, signal: AbortSignal): Promise<void> {
    const { project, types } = webhook;
    const events = this.peers.client(EventServiceDefinition);
    // Unfiltered, so that the cursor keeps up and a type that is chosen later brings no old events.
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

  private async deliver(webhook: WebhookRow, event: Event, signal: AbortSignal): Promise<void> {
    for (;;) {
      if (webhook.retryTime) {
        await setTimeout(Math.max(0, +webhook.retryTime - Date.now()), undefined, { signal });
      }
      if (await this.webhooks.whyPaused(webhook)) throw new Interrupted();
      const { problem } = await this.deliveries.attempt(webhook, event, signal);
      if (!problem) return;
      const pauseMs = Math.min(this.firstPauseMs * 2 ** webhook.failures, LONGEST_PAUSE_MS);
      await this.save(webhook, {
        problem,
        failingEvent: event.cursor,
        failures: webhook.failures + 1,
        retryTime: new Date(Date.now() + pauseMs),
      });
    }
  }

  private async save(webhook: WebhookRow, changes: Partial<WebhookRow>): Promise<void> {
    if (!(await this.webhooks.advance(webhook, changes))) throw new Interrupted();
    Object.assign(webhook, changes);
  }
}
