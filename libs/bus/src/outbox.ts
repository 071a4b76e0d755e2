import { type Database, queryPrepared, textList, type Transaction } from '#database';
import { Loop } from '#loop';
import { encode } from '#rpc';
import { currentTraceparent, type Logger } from '#telemetry';
import { type Bus, RETENTION_DAYS } from './bus.js';
import type { Envelope } from './envelope.js';
import type { Topic } from './topics.js';

const BATCH = 200;

/** JetStream flushes every two minutes, so a crash can take that much of what it acknowledged. */
const MAY_BE_UNFLUSHED = '5 minutes';

/** A repeated snapshot has no traceparent, since it is no part of the trace that first caused it. */
const COLUMNS = `topic, key, version, payload,
  CASE WHEN published_at IS NULL THEN traceparent ELSE '' END AS traceparent`;

const PUT = `INSERT INTO outbox (topic, key, payload, traceparent, live) VALUES ($1, $2, $3, $4, $5)
   ON CONFLICT (topic, key) DO UPDATE
     SET version = nextval('outbox_version'), payload = $3, traceparent = $4, live = $5,
         written_at = clock_timestamp(), published_at = NULL
     WHERE outbox.payload <> $3 OR outbox.live <> $5
   RETURNING version`;
const RETIRE = `UPDATE outbox SET live = false WHERE topic = $1 AND key = ANY(${textList('$2')})`;

interface OutboxOptions {
  sweepMs: number;
  /** How often a snapshot that is still live is sent again. */
  resendMs: number;
  logger: Logger;
}

/**
 * The transactional outbox. It stores the latest snapshot of each thing that a service owns, and
 * publishes it.
 */
export class Outbox {
  private readonly loop: Loop;
  private readonly published: Envelope[] = [];
  /** A start counts as a gap, since NATS may have failed while this service was down. */
  private gaps = 1;
  private gapsRepaired = 0;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly options: OutboxOptions,
  ) {
    this.loop = new Loop(() => this.sweep(), {
      periodMs: options.sweepMs,
      onError: (err) => options.logger.warn({ err }, 'The outbox could not be swept'),
    });
    bus.onGap(() => {
      this.gaps += 1;
      this.loop.wake();
    });
  }

  /**
   * Stores a snapshot at the end of the transaction and publishes it after the commit, unless it
   * equals the last one. It is `live` while somebody may still be waiting for it.
   */
  put<T>(tx: Transaction, topic: Topic<T>, message: T, { live }: { live: boolean }): void {
    const envelope = {
      topic: topic.name,
      key: topic.keyOf(message),
      payload: encode(topic.type, message),
      traceparent: currentTraceparent(),
    };
    const values = [envelope.topic, envelope.key, envelope.payload, envelope.traceparent, live];
    let written: { version: string } | undefined;
    tx.beforeCommit(
      async () => ([written] = await queryPrepared<{ version: string }>(tx, PUT, values)),
    );
    tx.afterCommit(() => {
      // If publishing fails, the snapshot is still in the table, where the sweep finds it.
      if (written) this.publish({ ...envelope, ...written }).catch(() => undefined);
    });
  }

  /** Marks snapshots as no longer live, without publishing them again. */
  retire(tx: Transaction, topic: Topic, keys: string[]): void {
    tx.beforeCommit(() => queryPrepared(tx, RETIRE, [topic.name, keys]));
  }

  start(): void {
    this.loop.wake();
  }

  async stop(): Promise<void> {
    await this.loop.stop();
    // A snapshot that stays unmarked is merely sent twice.
    await this.markPublished().catch(() => undefined);
  }

  /** Publishes what a crash left behind, what NATS may have lost, and what is due to be repeated. */
  async sweep(): Promise<number | undefined> {
    await this.markPublished();
    if (this.gapsRepaired < this.gaps) {
      const { gaps } = this;
      await this.resendRecent();
      this.gapsRepaired = gaps;
      return 0;
    }
    const due = await this.database.manager.query<Envelope[]>(
      `(SELECT ${COLUMNS} FROM outbox
         WHERE published_at IS NULL AND written_at < now() - interval '100 ms' LIMIT $1)
       UNION ALL
       (SELECT ${COLUMNS} FROM outbox
         WHERE live AND published_at < now() - $2 * interval '1 ms' LIMIT $1)`,
      [BATCH, this.options.resendMs],
    );
    await Promise.all(due.map((envelope) => this.publish(envelope)));
    return due.length >= BATCH ? 0 : undefined;
  }

  private async publish(envelope: Envelope): Promise<void> {
    await this.bus.publish(envelope);
    this.published.push(envelope);
  }

  /** Rows that another transaction holds are skipped, since waiting for them could deadlock. */
  private async markPublished(): Promise<void> {
    const done = this.published.splice(0);
    if (done.length === 0) return;
    await this.database.manager.query(
      `UPDATE outbox SET published_at = now() WHERE (topic, key) IN (
         SELECT topic, key FROM outbox
           JOIN unnest($1::text[], $2::text[], $3::bigint[]) AS done (topic, key, version)
          USING (topic, key, version) FOR UPDATE OF outbox SKIP LOCKED)`,
      (['topic', 'key', 'version'] as const).map((field) => done.map((each) => each[field])),
    );
  }

  /** Sends again what NATS may have lost: all that is live or recent, or older than the stream. */
  private async resendRecent(): Promise<void> {
    const { manager } = this.database;
    const [{ recent }] = await manager.query<[{ recent: Date | null }]>(
      'SELECT max(published_at) - $1::interval AS recent FROM outbox',
      [MAY_BE_UNFLUSHED],
    );
    let batch: Envelope[] = [];
    do {
      const { topic = '', key = '' } = batch.at(-1) ?? {};
      batch = await manager.query<Envelope[]>(
        `SELECT ${COLUMNS} FROM outbox
          WHERE (topic, key) > ($1, $2) AND (live OR published_at > $3
             OR published_at BETWEEN now() - $4 * interval '1 day' AND $5)
          ORDER BY topic, key LIMIT $6`,
        [topic, key, recent, RETENTION_DAYS, this.bus.streamCreatedAt, BATCH],
      );
      await Promise.all(batch.map((envelope) => this.publish(envelope)));
    } while (batch.length === BATCH);
  }
}
