import {
  AckPolicy,
  type Consumer,
  DiscardPolicy,
  jetstream,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  jetstreamManager,
  type StreamInfo,
} from '@nats-io/jetstream';
import { type NatsConnection, nanos } from '@nats-io/transport-node';
import { EventEmitter } from 'node:events';
import { Loop } from '#loop';
import { currentTraceparent, eventSpan, inSpan, type Logger } from '#telemetry';
import { connectToNats, type NatsAccess } from './connection.js';
import { type Envelope, headersOf } from './envelope.js';

export const RETENTION_DAYS = 7;
const STREAM_BYTES = 256 * 1024 * 1024;

interface BusOptions extends NatsAccess {
  /**
   * How many servers of a cluster keep the stream. If unset, a new stream has one and an existing
   * stream is left as it is.
   */
  replicas?: number;
  /** Names the stream and begins every subject, so that installations can share a server. */
  prefix: string;
  service: string;
  logger: Logger;
}

/** A service's connection to NATS, and the one stream that carries every event. */
export class Bus {
  private readonly stream: JetStreamClient;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly consumers = new Map<string, Consumer>();
  private readonly repair: Loop;
  private streamCreated?: string;
  private reconnected = false;

  private constructor(
    private readonly nats: NatsConnection,
    private readonly options: BusOptions,
  ) {
    this.stream = jetstream(nats);
    this.repair = new Loop(() => this.ensureStream(), {
      periodMs: 10_000,
      onError: (err) => options.logger.warn({ err }, 'The stream cannot be reached'),
    });
  }

  static async open(options: BusOptions): Promise<Bus> {
    const nats = await connectToNats(`yardmaster-${options.service}`, options);
    const bus = new Bus(nats, options);
    try {
      await bus.ensureStream();
    } catch (error) {
      await nats.close();
      throw error;
    }
    bus.repair.wake();
    void bus.watchConnection();
    return bus;
  }

  /** Whether the server answers now. */
  answers(): Promise<boolean> {
    return this.nats.rtt().then(
      () => true,
      () => false,
    );
  }

  get service(): string {
    return this.options.service;
  }

  /** When the server made the stream. Whatever was published before that is gone. */
  get streamCreatedAt(): Date {
    return new Date(this.streamCreated ?? 0);
  }

  /**
   * Calls back after a gap: a reconnection or a new stream, in which messages may have been lost.
   * Returns a function that removes the listener.
   */
  onGap(listener: () => void): () => void {
    this.events.on('gap', listener);
    return () => this.events.off('gap', listener);
  }

  async publish(envelope: Envelope): Promise<void> {
    const { topic, payload } = envelope;
    const send = async () => {
      const traceparent = currentTraceparent() || envelope.traceparent;
      const headers = headersOf({ ...envelope, traceparent }, this.service);
      await this.stream.publish(this.subject('event', topic), payload, { headers });
    };
    await inSpan(`send ${topic}`, eventSpan(this.service, 'send', envelope), send);
  }

  /** How many events of each of its topics this service has yet to be given, or to acknowledge. */
  async backlogs(): Promise<{ topic: string; events: number }[]> {
    return Promise.all(
      [...this.consumers].map(async ([topic, consumer]) => {
        const info = await consumer.info();
        return { topic, events: info.num_pending + info.num_ack_pending };
      }),
    );
  }

  /** The durable consumer that all of this service's replicas share for a topic. */
  async consumer(topic: string): Promise<Consumer> {
    const name = `${this.options.service}-${topic}`;
    const manager = await jetstreamManager(this.nats, { checkAPI: false });
    const info = await manager.consumers.add(this.options.prefix, {
      durable_name: name,
      filter_subject: this.subject('event', topic),
      ack_policy: AckPolicy.Explicit,
      // How long an event waits after the replica that had it was killed.
      ack_wait: nanos(10_000),
    });
    const consumer = this.stream.consumers.getConsumerFromInfo(info);
    this.consumers.set(topic, consumer);
    return consumer;
  }

  /**
   * Wakes whoever listens now, on any replica. Nothing is stored, so a listener must also use
   * `onGap`.
   */
  announce(channel: string, payload?: Uint8Array): void {
    if (!this.nats.isClosed()) this.nats.publish(this.subject('announce', channel), payload);
  }

  /** Resolves once the server knows of the subscription. Returns a function that unsubscribes. */
  async listen(channel: string, listener: (payload: Uint8Array) => void): Promise<() => void> {
    const subscription = this.nats.subscribe(this.subject('announce', channel), {
      callback: (error, message) => {
        if (!error) listener(message.data);
      },
    });
    // This fails only while the server is away, and its return is reported as a gap.
    await this.nats.flush().catch(() => undefined);
    return () => subscription.unsubscribe();
  }

  async close(): Promise<void> {
    await this.nats.close();
    await this.repair.stop();
  }

  private subject(kind: 'event' | 'announce', name: string): string {
    return `${this.options.prefix}.${kind}.${name}`;
  }

  private async watchConnection(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type !== 'reconnect') continue;
      this.reconnected = true;
      this.repair.wake();
    }
  }

  private async ensureStream(): Promise<void> {
    if (this.nats.isClosed()) return;
    const { created } = await this.findOrMakeStream();
    const gap = this.reconnected || created !== (this.streamCreated ?? created);
    this.reconnected = false;
    this.streamCreated = created;
    if (gap) this.events.emit('gap');
  }

  private async findOrMakeStream(): Promise<StreamInfo> {
    const { prefix: name, replicas } = this.options;
    const { streams } = await jetstreamManager(this.nats, { checkAPI: false });
    const found = await streams.info(name).catch((error: unknown) => {
      const code = error instanceof JetStreamApiError && error.code;
      if (code !== JetStreamApiCodes.StreamNotFound) throw error;
    });
    if (!found) {
      return streams.add({
        name,
        subjects: [this.subject('event', '>')],
        num_replicas: replicas ?? 1,
        max_age: nanos(RETENTION_DAYS * 24 * 3_600_000),
        max_bytes: STREAM_BYTES,
        discard: DiscardPolicy.Old,
      });
    }
    // Resize only at the start. Otherwise services with the old and the new setting undo each
    // other's work.
    const resize = !this.streamCreated && replicas && replicas !== found.config.num_replicas;
    return resize ? streams.update(name, { num_replicas: replicas }) : found;
  }
}
