import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#bus';
import { Database } from '#database';
import { type Loop, Mailbox } from '#loop';
import { Loops } from '#service';
import { GatewaySettings } from '../settings.js';
import { WebhookWorker } from './webhook-worker.service.js';
import { WebhookEntity } from './webhook.entity.js';
import { WEBHOOKS_CHANGED } from './webhook.service.js';

interface Running {
  revision: number;
  stop: AbortController;
  ended: Promise<void>;
}

/** Runs one worker for each webhook, so none delays another, on the replica with the advisory lock. */
@Injectable()
export class WebhookSupervisor implements OnApplicationBootstrap {
  private readonly running = new Map<string, Running>();
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly worker: WebhookWorker,
    loops: Loops,
    private readonly settings: GatewaySettings,
  ) {
    this.loop = loops.add((stopping) => this.tryToLead(stopping), {
      periodMs: this.settings.WEBHOOK_SWEEP_MS,
      failure: 'Webhooks cannot be delivered',
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.bus.listen(WEBHOOKS_CHANGED, this.loop.wake);
  }

  private async tryToLead(stopping: AbortSignal): Promise<void> {
    if (!(await this.database.manager.exists(WebhookEntity))) return;
    await this.database.exclusively('webhooks', (lost) =>
      this.lead(AbortSignal.any([lost, stopping])),
    );
  }

  private async lead(signal: AbortSignal): Promise<void> {
    const changes = new Mailbox<unknown>(signal);
    const stopListening = await this.bus.listen(WEBHOOKS_CHANGED, changes.put);
    const backstop = setInterval(changes.put, this.settings.WEBHOOK_SWEEP_MS);
    try {
      const wakeUps = changes[Symbol.asyncIterator]();
      do await this.reconcile();
      while (!(await wakeUps.next()).done);
    } finally {
      clearInterval(backstop);
      stopListening();
      await Promise.all([...this.running.values()].map(end));
    }
  }

  private async reconcile(): Promise<void> {
    const select = { id: true, revision: true };
    const rows = await this.database.manager.find(WebhookEntity, { select });
    const revisions = new Map(rows.map(({ id, revision }) => [id, revision]));
    for (const [id, running] of this.running) {
      if (revisions.get(id) !== running.revision) await end(running);
    }
    for (const { id, revision } of rows) {
      if (this.running.has(id)) continue;
      const stop = new AbortController();
      const ended = this.worker.run(id, stop.signal).finally(() => this.running.delete(id));
      this.running.set(id, { revision, stop, ended });
    }
  }
}

function end({ stop, ended }: Running): Promise<void> {
  stop.abort();
  return ended;
}
