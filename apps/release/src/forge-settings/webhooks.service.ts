import { Injectable } from '@nestjs/common';
import type { ReceiveWebhookRequest } from '#contracts/release/v1/forge';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { isHosted } from '../forges/forge.js';
import { ForgesService } from '../repositories/forges.service.js';
import { lockAgainstRemoval } from '../repositories/project-locks.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { WakeupsService } from '../repositories/wakeups.service.js';

/** A webhook only wakes the reconciler, which asks the forge: a repeated or late one does no harm. */
@Injectable()
export class WebhooksService {
  constructor(
    private readonly database: Database,
    private readonly forges: ForgesService,
    private readonly wakeups: WakeupsService,
  ) {}

  async receive(request: ReceiveWebhookRequest): Promise<void> {
    const { project } = request;
    const row = await this.database.manager.findOneBy(RepositoryEntity, { project });
    const webhook = row && this.verify(row, request);
    // Anybody can call this, so it does not tell which projects there are.
    if (!webhook) {
      const sentence =
        "This webhook is not signed with the project's secret; copy the URL and the secret from `yardmaster forge show KEY`, and send JSON.";
      throw new Refusal('UNAUTHENTICATED', 'WEBHOOK_SIGNATURE', sentence);
    }
    const wakeup = { project, commit: webhook.commit };
    await this.database.transaction(async (tx) => {
      if (await lockAgainstRemoval(tx, project)) await this.wakeups.wake(tx, wakeup);
    });
  }

  private verify(row: RepositoryEntity, { headers, body }: ReceiveWebhookRequest) {
    const forge = this.forges.of(row);
    if (!isHosted(forge)) return undefined;
    return forge.verifyWebhook(headers, Buffer.from(body), this.forges.webhookSecretOf(row));
  }
}
