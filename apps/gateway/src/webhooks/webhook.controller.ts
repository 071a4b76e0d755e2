import { randomBytes, randomUUID } from 'node:crypto';
import { Event, EventServiceDefinition } from '#contracts/board/v1/event';
import * as api from '#contracts/gateway/v1/webhook';
import type { CallerOf } from '#identity';
import { Refusal } from '#refusal';
import { Allow, type Handlers, owners, Peers, Serves } from '#service';
import { DeliveryService } from './delivery.service.js';
import { SigningService } from './signing.service.js';
import { NOT_FAILING, type WebhookEntity } from './webhook.entity.js';
import { WebhookService } from './webhook.service.js';

const LONGEST_URL = 2000;

type Owner = CallerOf<'person' | 'key'>;

@Serves(api.WebhookServiceDefinition)
export class WebhookController implements Handlers<api.WebhookServiceDefinition> {
  constructor(
    private readonly webhooks: WebhookService,
    private readonly peers: Peers,
    private readonly signing: SigningService,
    private readonly deliveries: DeliveryService,
  ) {}

  @Allow({ person: 'admin' })
  async createWebhook(request: api.CreateWebhookRequest, admin: CallerOf<'person'>) {
    const { project } = request;
    const url = readUrl(request.url);
    const { types, cursor } = await this.validateWithBoard(request);
    const id = randomBytes(6).toString('hex');
    const { shown, encrypted } = this.signing.newSecret(id);
    const row: WebhookEntity = {
      ...{ id, project, url, types, cursor, version: 1, revision: 1, ...NOT_FAILING },
      ...{ secret: encrypted, formerSecret: null, renewTime: null },
      ...{ creator: admin.name, creatorId: admin.id, createTime: new Date() },
    };
    return { webhook: await this.webhooks.add(row), secret: shown };
  }

  @Allow(owners)
  async listWebhooks({ project }: api.ListWebhooksRequest) {
    return { webhooks: await this.webhooks.list(project) };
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
      ...(mask.includes('url') && {
        url: readUrl(request.url),
        creator: caller.name,
        creatorId: caller.id,
      }),
      ...(mask.includes('types') && { types: (await this.validateWithBoard(request)).types }),
    };
    return this.webhooks.change(request, ({ version }) => {
      if ((request.version ?? version) !== version) {
        const sentence = 'Somebody has changed this webhook meanwhile; look at it again.';
        throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
      }
      return { ...changes, version: version + 1, retryTime: null };
    });
  }

  @Allow(owners)
  deleteWebhook(request: api.DeleteWebhookRequest) {
    return this.webhooks.remove(request);
  }

  @Allow(owners)
  async renewSigningSecret(request: api.RenewSigningSecretRequest) {
    const { shown, encrypted } = this.signing.newSecret(request.webhook);
    const webhook = await this.webhooks.change(request, ({ secret }) => ({
      secret: encrypted,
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
    return this.deliveries.attempt(await this.webhooks.find(request), event);
  }

  @Allow(owners)
  retryWebhook(request: api.RetryWebhookRequest) {
    return this.webhooks.change(request, ({ failingEvent }) => {
      if (!failingEvent) {
        const sentence = 'No delivery of this webhook is failing; send a test event to try it.';
        throw new Refusal('FAILED_PRECONDITION', 'NOT_FAILING', sentence);
      }
      if (request.event && request.event !== failingEvent) {
        const sentence =
          'That event has been delivered or skipped, and another is failing now; look at it first.';
        throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
      }
      return request.skip ? { ...NOT_FAILING, cursor: failingEvent } : { retryTime: null };
    });
  }

  @Allow(owners)
  async listWebhookDeliveries(request: api.ListWebhookDeliveriesRequest) {
    return { deliveries: await this.deliveries.recent((await this.webhooks.find(request)).id) };
  }

  /** Has the board validate the project and the types, and returns its latest event cursor. */
  private async validateWithBoard({ project, types }: { project: string; types: string[] }) {
    const events = this.peers.client(EventServiceDefinition);
    const { cursor } = await events.listEvents({ project, types, after: 'now' });
    return { cursor, types: [...new Set(types)] };
  }
}

const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'WEBHOOK', sentence);

function readUrl(given: string): string {
  const url = URL.parse(given);
  if (!url || !['https:', 'http:'].includes(url.protocol) || url.href.length > LONGEST_URL) {
    throw invalid(
      `That is no address for a webhook; give an https:// or http:// URL of at most ${LONGEST_URL} characters.`,
    );
  }
  if (url.username || url.password) {
    throw invalid("A webhook's URL cannot hold a login; have the receiver verify the signature.");
  }
  return url.href;
}
