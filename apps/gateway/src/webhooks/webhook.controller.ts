import { randomBytes, randomUUID } from 'node:crypto';
import { Bus } from '#bus';
import { Event, EventServiceDefinition } from '#contracts/board/v1/event';
import * as api from '#contracts/gateway/v1/webhook';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Refusal } from '#rpc';
import { type Access, Allow, type Handlers, Peers, Serves } from '#service';
import { Deliveries } from './deliveries.js';
import { Signing } from './signing.js';
import { NOT_FAILING, webhookOf, WebhookRow } from './webhook.entity.js';
import { invalid, MOST_WEBHOOKS, noSuchWebhook, readUrl } from './webhook.rules.js';
import { WEBHOOKS_CHANGED } from './webhook.supervisor.js';

type Owner = CallerOf<'person' | 'key'>;

interface Named {
  project: string;
  webhook: string;
}

const owners: Access = { person: 'owner', key: 'owner' };

@Serves(api.WebhookServiceDefinition)
export class WebhookController implements Handlers<api.WebhookServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly peers: Peers,
    private readonly signing: Signing,
    private readonly deliveries: Deliveries,
  ) {}

  @Allow({ person: 'admin' })
  async createWebhook(request: api.CreateWebhookRequest, admin: CallerOf<'person'>) {
    const { project } = request;
    const url = readUrl(request.url);
    const { types, cursor } = await this.askBoard(request);
    const id = randomBytes(6).toString('hex');
    const { shown, sealed } = this.signing.newSecret(id);
    const row: WebhookRow = {
      ...{ id, project, url, types, cursor, revision: 1, ...NOT_FAILING },
      ...{ secret: sealed, formerSecret: null, renewTime: null },
      ...{ creator: admin.name, createTime: new Date() },
    };
    await this.database.transaction(async (tx) => {
      await tx.lock(`webhooks of ${project}`);
      if ((await tx.countBy(WebhookRow, { project })) >= MOST_WEBHOOKS) {
        const sentence = `${project} has reached the limit of ${MOST_WEBHOOKS} webhooks; remove one first.`;
        throw new Refusal('FAILED_PRECONDITION', 'LIMIT', sentence);
      }
      await tx.insert(WebhookRow, row);
    });
    this.bus.announce(WEBHOOKS_CHANGED);
    return { webhook: webhookOf(row), secret: shown };
  }

  @Allow(owners)
  async listWebhooks({ project }: api.ListWebhooksRequest) {
    const order = { createTime: 'ASC', id: 'ASC' } as const;
    const rows = await this.database.manager.find(WebhookRow, { where: { project }, order });
    return { webhooks: rows.map(webhookOf) };
  }

  @Allow(owners)
  async updateWebhook(request: api.UpdateWebhookRequest, caller: Owner) {
    const { updateMask: mask = [] } = request;
    if (mask.length === 0 || mask.some((field) => field !== 'url' && field !== 'types')) {
      throw invalid('Name what to change in the update mask: url, types or both.');
    }
    if (mask.includes('url') && !(caller.kind === 'person' && caller.admin)) {
      const sentence = 'Only an admin names an address that the server calls; ask one.';
      throw new Refusal('PERMISSION_DENIED', 'ADMIN', sentence);
    }
    const changes = {
      ...(mask.includes('url') && { url: readUrl(request.url) }),
      ...(mask.includes('types') && { types: (await this.askBoard(request)).types }),
    };
    return this.change(request, () => ({ ...changes, retryTime: null }));
  }

  @Allow(owners)
  async deleteWebhook({ project, webhook: id }: api.DeleteWebhookRequest) {
    const { affected } = await this.database.manager.delete(WebhookRow, { project, id });
    if (!affected) throw noSuchWebhook(project, id);
    this.bus.announce(WEBHOOKS_CHANGED);
  }

  @Allow(owners)
  async renewSigningSecret(request: api.RenewSigningSecretRequest) {
    const { shown, sealed } = this.signing.newSecret(request.webhook);
    const webhook = await this.change(request, ({ secret }) => ({
      secret: sealed,
      formerSecret: secret,
      renewTime: new Date(),
    }));
    return { webhook, secret: shown };
  }

  @Allow(owners)
  async testWebhook(request: api.TestWebhookRequest, { kind, name }: Owner) {
    const event = Event.create({
      cursor: `test-${randomUUID()}`,
      type: 'webhook.test',
      project: request.project,
      time: new Date(),
      author: { kind, name },
      text: 'Sent a test event.',
    });
    return this.deliveries.attempt(await this.find(request), event);
  }

  @Allow(owners)
  retryWebhook(request: api.RetryWebhookRequest) {
    return this.change(request, ({ failingEvent }) => {
      if (!failingEvent) {
        const sentence = 'No delivery of this webhook is failing; send a test event to try it.';
        throw new Refusal('FAILED_PRECONDITION', 'NOT_FAILING', sentence);
      }
      return request.skip ? { ...NOT_FAILING, cursor: failingEvent } : { retryTime: null };
    });
  }

  @Allow(owners)
  async listWebhookDeliveries(request: api.ListWebhookDeliveriesRequest) {
    return { deliveries: await this.deliveries.recent((await this.find(request)).id) };
  }

  /** The board refuses a project or a type that it does not know, and says where its events end. */
  private async askBoard({ project, types }: { project: string; types: string[] }) {
    const events = this.peers.client(EventServiceDefinition);
    const { cursor } = await events.listEvents({ project, types, after: 'now' });
    return { cursor, types: [...new Set(types)] };
  }

  private async find({ project, webhook: id }: Named): Promise<WebhookRow> {
    const row = await this.database.manager.findOneBy(WebhookRow, { project, id });
    if (!row) throw noSuchWebhook(project, id);
    return row;
  }

  private change({ project, webhook: id }: Named, edit: (row: WebhookRow) => Partial<WebhookRow>) {
    return this.database.transaction(async (tx) => {
      const lock = { mode: 'for_no_key_update' } as const;
      const row = await tx.findOne(WebhookRow, { where: { project, id }, lock });
      if (!row) throw noSuchWebhook(project, id);
      const changes = { ...edit(row), revision: row.revision + 1 };
      await tx.update(WebhookRow, id, changes);
      tx.afterCommit(() => this.bus.announce(WEBHOOKS_CHANGED));
      return webhookOf({ ...row, ...changes });
    });
  }
}
