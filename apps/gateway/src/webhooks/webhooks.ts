import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import { Webhook } from '#contracts/gateway/v1/webhook';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { Delegation, hasNone } from '../people/delegation.js';
import { WebhookRow } from './webhook.entity.js';
import { MOST_WEBHOOKS, noSuchWebhook } from './webhook.rules.js';

export const WEBHOOKS_CHANGED = 'webhooks';

interface Named {
  project: string;
  webhook: string;
}

/** The stored webhooks. A change is announced, so that their followers start afresh. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly delegation: Delegation,
  ) {}

  async add(row: WebhookRow): Promise<Webhook> {
    const { project } = row;
    await this.database.transaction(async (tx) => {
      await tx.lock(`webhooks of ${project}`);
      if ((await tx.countBy(WebhookRow, { project })) >= MOST_WEBHOOKS) {
        const sentence = `${project} has reached the limit of ${MOST_WEBHOOKS} webhooks; remove one first.`;
        throw new Refusal('FAILED_PRECONDITION', 'LIMIT', sentence);
      }
      await tx.insert(WebhookRow, row);
    });
    this.bus.announce(WEBHOOKS_CHANGED);
    return this.describe(row);
  }

  async list(project: string): Promise<Webhook[]> {
    const order = { createTime: 'ASC', id: 'ASC' } as const;
    const rows = await this.database.manager.find(WebhookRow, { where: { project }, order });
    return Promise.all(rows.map((row) => this.describe(row)));
  }

  async find({ project, webhook: id }: Named): Promise<WebhookRow> {
    const row = await this.database.manager.findOneBy(WebhookRow, { project, id });
    if (!row) throw noSuchWebhook(project, id);
    return row;
  }

  withId(id: string): Promise<WebhookRow | null> {
    return this.database.manager.findOneBy(WebhookRow, { id });
  }

  /** For its follower. False once a person, or a replica that has taken over, has got to the row first. */
  async advance({ id, revision, cursor }: WebhookRow, changes: Partial<WebhookRow>) {
    const where = { id, revision, cursor };
    return !!(await this.database.manager.update(WebhookRow, where, changes)).affected;
  }

  async change({ project, webhook: id }: Named, edit: (row: WebhookRow) => Partial<WebhookRow>) {
    const changed = await this.database.transaction(async (tx) => {
      const lock = { mode: 'for_no_key_update' } as const;
      const row = await tx.findOne(WebhookRow, { where: { project, id }, lock });
      if (!row) throw noSuchWebhook(project, id);
      const changes = { ...edit(row), revision: row.revision + 1 };
      await tx.update(WebhookRow, id, changes);
      return { ...row, ...changes };
    });
    this.bus.announce(WEBHOOKS_CHANGED);
    return this.describe(changed);
  }

  async remove({ project, webhook: id }: Named): Promise<void> {
    const { affected } = await this.database.manager.delete(WebhookRow, { project, id });
    if (!affected) throw noSuchWebhook(project, id);
    this.bus.announce(WEBHOOKS_CHANGED);
  }

  /** A sentence, if its maker may no longer read what it would post to the address that they chose. */
  async whyPaused(row: WebhookRow): Promise<string> {
    const makers = await this.delegation.makersOf(this.database.manager, [row]);
    const grant = { project: row.project, role: 'viewer' } as const;
    const rights = this.delegation.rightsOf(grant, makers.get(row.creatorId));
    if (!hasNone(rights)) return '';
    return `It is paused, because ${rights.cause}; its events wait until an admin takes it over.`;
  }

  private async describe(row: WebhookRow): Promise<Webhook> {
    return Webhook.create({
      ...row,
      retryTime: row.retryTime ?? undefined,
      failingEvent: row.failingEvent ?? '',
      paused: await this.whyPaused(row),
    });
  }
}
