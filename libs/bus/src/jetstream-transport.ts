import type { ConsumerMessages, JsMsg } from '@nats-io/jetstream';
import { applyDecorators, Catch, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import { lastValueFrom, throwError } from 'rxjs';
import { Loop } from '#loop';
import { eventSpan, inSpan, type Logger } from '#telemetry';
import type { Bus } from './bus.js';
import type { DeadLetters } from './dead-letters.js';
import { type Envelope, envelopeOf } from './envelope.js';
import type { Snapshot, Topic } from './topics.js';

const JETSTREAM = Symbol('JetStream');

/** The backoff before a failed event is delivered again. After the last, it becomes a dead letter. */
const RETRY_MS = [100, 500, 2000, 5000];

/** How many events of a topic are handled at once. The inbox limits their transactions. */
const AT_ONCE = 64;

interface TransportOptions {
  /** How often dead letters are tried again. */
  retryDeadLettersMs: number;
  logger: Logger;
}

/** Delivers events to `@EventPattern` methods, and acknowledges each when its handler is done. */
export class JetStreamTransport extends Server implements CustomTransportStrategy {
  override transportId = JETSTREAM;
  private readonly subscribing: Loop;
  private readonly retrying: Loop;
  private readonly handling = new Set<Promise<void>>();
  private reading: Promise<unknown>[] = [];
  private subscriptions: ConsumerMessages[] = [];
  private subscribed = false;

  constructor(
    private readonly bus: Bus,
    readonly deadLetters: DeadLetters,
    private readonly options: TransportOptions,
  ) {
    super();
    const onError = (err: unknown) => options.logger.warn({ err }, 'Events cannot be received');
    this.subscribing = new Loop(() => this.subscribe(), { periodMs: 2000, onError });
    this.retrying = new Loop(() => this.retryDue(), {
      periodMs: options.retryDeadLettersMs,
      onError,
    });
  }

  listen(ready: () => void): void {
    // A server that has lost its storage has lost the consumers too.
    this.bus.onGap(() => {
      this.subscribed = false;
      this.subscribing.wake();
    });
    this.subscribing.wake();
    this.retrying.wake();
    ready();
  }

  async close(): Promise<void> {
    await Promise.all([this.subscribing.stop(), this.retrying.stop()]);
    this.unsubscribe();
    // What has already been fetched is handled too, or it would wait until its delivery timed out.
    await Promise.all(this.reading.splice(0));
    await Promise.all(this.handling);
  }

  /** Delivers a dead letter again. If its handler throws again, it stays a dead letter. */
  async retry(envelope: Envelope): Promise<void> {
    await this.deliver(envelope).catch(async (error: unknown) => {
      await this.deadLetters.put(envelope, error);
      throw error;
    });
    await this.deadLetters.remove(envelope);
  }

  on(): never {
    throw new Error('The JetStream transport emits no events of its own.');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }

  private async subscribe(): Promise<void> {
    if (this.subscribed) return;
    this.subscribed = true;
    this.unsubscribe();
    this.reading = [];
    try {
      for (const topic of this.messageHandlers.keys()) {
        const consumer = await this.bus.consumer(topic);
        const messages = await consumer.consume({ max_messages: AT_ONCE });
        this.subscriptions.push(messages);
        this.reading.push(this.read(topic, messages).catch(() => (this.subscribed = false)));
      }
    } catch (error) {
      this.subscribed = false;
      throw error;
    }
  }

  private unsubscribe(): void {
    for (const messages of this.subscriptions.splice(0)) messages.stop();
  }

  private async read(topic: string, messages: ConsumerMessages): Promise<void> {
    const active = new Set<Promise<void>>();
    for await (const message of messages) {
      const done = this.receive(topic, message)
        .catch((err: unknown) => this.options.logger.warn({ err }, 'An event will come again'))
        .finally(() => [active, this.handling].forEach((set) => set.delete(done)));
      active.add(done);
      this.handling.add(done);
      if (active.size >= AT_ONCE) await Promise.race(active);
    }
  }

  private async receive(topic: string, message: JsMsg): Promise<void> {
    const envelope = envelopeOf(topic, message);
    try {
      await this.deliver(envelope);
    } catch (err) {
      const pause = RETRY_MS[message.info.deliveryCount - 1];
      this.options.logger.warn({ err, topic, key: envelope.key }, 'An event failed');
      if (pause !== undefined) return message.nak(pause);
      await this.deadLetters.put(envelope, err);
      this.options.logger.error({ topic, key: envelope.key }, 'An event was set aside');
    }
    message.ack();
  }

  private async retryDue(): Promise<void> {
    // An event that fails again keeps its error where operators look for it.
    for (const envelope of await this.deadLetters.due())
      await this.retry(envelope).catch(() => undefined);
  }

  private async deliver({ topic, key, version, payload, traceparent }: Envelope): Promise<void> {
    const handler = this.messageHandlers.get(topic);
    if (!handler) return;
    const { type } = handler.extras?.topic as Topic;
    const snapshot: Snapshot = { topic, key, version, message: type.decode(payload) };
    const span = eventSpan(this.bus.service, 'process', { ...snapshot, traceparent });
    await inSpan(`process ${topic}`, span, () =>
      lastValueFrom(this.transformToObservable(handler(snapshot)), { defaultValue: undefined }),
    );
  }
}

/** Nest's own filter would hide the cause from the transport, which records it. */
@Catch()
class RethrowFilter implements RpcExceptionFilter {
  catch(error: unknown) {
    return throwError(() => error);
  }
}

/** Makes a controller's method the handler of a topic. It receives a Snapshot. */
export function Consumes(topic: Topic): MethodDecorator {
  return applyDecorators(
    EventPattern(topic.name, JETSTREAM, { topic }) as MethodDecorator,
    UseFilters(new RethrowFilter()),
  );
}
