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
import { type Handlers, Serves } from './serves.js';

/**
 * The RPCs for dead letters ("set aside" to users), as one service answers them for the gateway.
 * They cannot be called from outside.
 */
export function deadLettersOf(service: ServiceName) {
  const name = 'OwnSetAsideService';
  return { ...SetAsideServiceDefinition, name, fullName: `yardmaster.${service}.v1.${name}` };
}

/** The sort key that a page token holds. Only the event's key can contain a space. */
export const deadLetterSortKey = ({ service, topic, key }: RetrySetAsideEventRequest) =>
  `${service} ${topic} ${key}`;

export function deadLetterController(service: ServiceName, transport: JetStreamTransport): Type {
  const { deadLetters } = transport;

  @Serves(deadLettersOf(service))
  class DeadLetterController implements Handlers<SetAsideServiceDefinition> {
    @Allow(servicesOnly)
    async listSetAsideEvents(request: ListSetAsideEventsRequest) {
      const page = readPage(request);
      const [, topic = '', ...key] = page.after?.split(' ') ?? [];
      const rows = await deadLetters.list({ topic, key: key.join(' ') }, page.size + 1);
      const events = rows.map((row) => ({ ...row, service }));
      const { items, nextPageToken } = pageOf(events, page, deadLetterSortKey);
      return { events: items, nextPageToken, unreachable: [] };
    }

    @Allow(servicesOnly)
    async retrySetAsideEvent({ topic, key }: RetrySetAsideEventRequest) {
      const envelope = await deadLetters.find(topic, key);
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
  return DeadLetterController;
}
