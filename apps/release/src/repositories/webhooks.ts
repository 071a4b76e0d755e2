import { Injectable } from '@nestjs/common';
import type { ReceiveWebhookRequest } from '#contracts/release/v1/forge';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { isHosted } from '../forges/forge.js';
import { Forges } from '../forges/forges.js';
import { Scheduler } from '../reconciler/scheduler.js';
import { holdProject } from './project.inbox.js';
import { RepositoryRow } from './repository.entity.js';

/** A webhook only wakes the reconciler, which asks the forge: a repeated or late one does no harm. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly database: Database,
    private readonly forges: Forges,
    private readonly scheduler: Scheduler,
  ) {}

  async receive(request: ReceiveWebhookRequest): Promise<void> {
    const { project } = request;
    const row = await this.database.manager.findOneBy(RepositoryRow, { project });
    const webhook = row && this.verify(row, request);
    // Anybody can call this, so it does not tell which projects there are.
    if (!webhook) {
      const sentence =
        "This webhook is not signed with the project's secret; copy the URL and the secret from `yardmaster forge show KEY`, and send JSON.";
      throw new Refusal('UNAUTHENTICATED', 'WEBHOOK_SIGNATURE', sentence);
    }
    const news = { project, commit: webhook.commit };
    await this.database.transaction(async (tx) => {
      if (await holdProject(tx, project)) await this.scheduler.wake(tx, news);
    });
  }

  private verify(row: RepositoryRow, { headers, body }: ReceiveWebhookRequest) {
    const forge = this.forges.of(row);
    if (!isHosted(forge)) return undefined;
    return forge.verifyWebhook(headers, Buffer.from(body), this.forges.webhookSecretOf(row));
  }
}
