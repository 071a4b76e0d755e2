import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import { Webhook } from '#contracts/gateway/v1/webhook';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { DelegationService, hasNoRights } from '../people/delegation.service.js';
import { WebhookEntity } from './webhook.entity.js';

export const WEBHOOKS_CHANGED = 'webhooks';
const MOST_WEBHOOKS = 20;

interface WebhookRef {
  project: string;
  webhook: string;
}

/** Stores webhooks. Every change is announced, so that the supervisor restarts their workers. */
@Injectable()
export class WebhookService {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly delegation: DelegationService,
  ) {}

  async add(row: WebhookEntity): Promise<Webhook> {
    const { project } = row;
    await this.database.transaction(async (tx) => {
      await tx.lock(`webhooks of ${project}`);
      if ((await tx.countBy(WebhookEntity, { project })) >= MOST_WEBHOOKS) {
        const sentence = `${project} has reached the limit of ${MOST_WEBHOOKS} webhooks; remove one first.`;
        throw new Refusal('FAILED_PRECONDITION', 'LIMIT', sentence);
      }
      await tx.insert(WebhookEntity, row);
    });
    this.bus.announce(WEBHOOKS_CHANGED);
    return this.describe(row);
  }

  async list(project: string): Promise<Webhook[]> {
    const order = { createTime: 'ASC', id: 'ASC' } as const;
    const rows = await this.database.manager.find(WebhookEntity, { where: { project }, order });
    return Promise.all(rows.map((row) => this.describe(row)));
  }

  async find({ project, webhook: id }: WebhookRef): Promise<WebhookEntity> {
    const row = await this.database.manager.findOneBy(WebhookEntity, { project, id });
    if (!row) throw noSuchWebhook(project, id);
    return row;
  }

  withId(id: string): Promise<WebhookEntity | null> {
    return this.database.manager.findOneBy(WebhookEntity, { id });
  }

  /** Saves a worker's progress. Fencing: it fails if a person or another replica changed the row. */
  async advance({ id, revision, cursor }: WebhookEntity, changes: Partial<WebhookEntity>) {
    const where = { id, revision, cursor };
    return !!(await this.database.manager.update(WebhookEntity, where, changes)).affected;
  }

  async change(
    { project, webhook: id }: WebhookRef,
    edit: (row: WebhookEntity) => Partial<WebhookEntity>,
  ) {
    const changed = await this.database.transaction(async (tx) => {
      const lock = { mode: 'for_no_key_update' } as const;
      const row = await tx.findOne(WebhookEntity, { where: { project, id }, lock });
      if (!row) throw noSuchWebhook(project, id);
      const changes = { ...edit(row), revision: row.revision + 1 };
      await tx.update(WebhookEntity, id, changes);
      return { ...row, ...changes };
    });
    this.bus.announce(WEBHOOKS_CHANGED);
    return this.describe(changed);
  }

  async remove({ project, webhook: id }: WebhookRef): Promise<void> {
    const { affected } = await this.database.manager.delete(WebhookEntity, { project, id });
    if (!affected) throw noSuchWebhook(project, id);
    this.bus.announce(WEBHOOKS_CHANGED);
  }

  /** Returns the reason if the webhook's maker may no longer read the project, or else ''. */
  async whyPaused(row: WebhookEntity): Promise<string> {
    const makers = await this.delegation.makersOf(this.database.manager, [row]);
    const grant = { project: row.project, role: 'viewer' } as const;
    const rights = this.delegation.rightsOf(grant, makers.get(row.creatorId));
    if (!hasNoRights(rights)) return '';
    return `It is paused, because ${rights.cause}; its events wait until an admin takes it over.`;
  }

  private async describe(row: WebhookEntity): Promise<Webhook> {
    return Webhook.create({
      ...row,
      retryTime: row.retryTime ?? undefined,
      failingEvent: row.failingEvent ?? '',
      paused: await this.whyPaused(row),
    });
  }
}

function noSuchWebhook(project: string, id: string): Refusal {
  const sentence = `${project} has no webhook "${id.slice(0, 100)}"; it may have been removed.`;
  return new Refusal('NOT_FOUND', 'NO_WEBHOOK', sentence);
}
