import type { Type } from '@nestjs/common';
import type { JetStreamTransport } from '#bus';
import {
  type ListSetAsideEventsRequest,
  type RetrySetAsideEventRequest,
  SetAsideServiceDefinition,
} from '#contracts/gateway/v1/set_aside';
import type { ServiceName } from '#installation';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, servicesOnly } from './access.js';
import { type Handlers, Serves } from './serves.decorator.js';

/** The public RPCs, as one service answers them for the gateway. No door leads to these. */
export function deadLettersOf(service: ServiceName) {
  const name = 'OwnSetAsideService';
  return { ...SetAsideServiceDefinition, name, fullName: `yardmaster.${service}.v1.${name}` };
}

/** What a page token holds. Only the key can have a space in it. */
export const deadLetterSortKey = ({ service, topic, key }: RetrySetAsideEventRequest) =>
  `${service} ${topic} ${key}`;

export function setAsideController(service: ServiceName, transport: JetStreamTransport): Type {
  const { setAside } = transport;

  @Serves(deadLettersOf(service))
  class OwnSetAsideController implements Handlers<SetAsideServiceDefinition> {
    @Allow(servicesOnly)
    async listSetAsideEvents(request: ListSetAsideEventsRequest) {
      const page = readPage(request);
      const [, topic = '', ...key] = page.after?.split(' ') ?? [];
      const rows = await setAside.list({ topic, key: key.join(' ') }, page.size + 1);
      const events = rows.map((row) => ({ ...row, service }));
      const { items, nextPageToken } = pageOf(events, page, deadLetterSortKey);
      return { events: items, nextPageToken, unreachable: [] };
    }

    @Allow(servicesOnly)
    async retrySetAsideEvent({ topic, key }: RetrySetAsideEventRequest) {
      const envelope = await setAside.find(topic, key);
      if (!envelope) {
        const sentence = `The ${service} service has no such event set aside; \`yardmaster set-aside list\` shows what is left.`;
        throw new Refusal('NOT_FOUND', 'NO_EVENT', sentence);
      }
      await transport.retry(envelope).catch((error: unknown) => {
        const sentence = `The event failed again (${String(error)}); put that right, and retry it.`;
        throw new Refusal('FAILED_PRECONDITION', 'FAILED_AGAIN', sentence);
      });
    }
  }
  return OwnSetAsideController;
}
