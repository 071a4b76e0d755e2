import type { Database, Transaction } from '#database';
import type { Envelope } from './envelope.js';
import type { Snapshot } from './topics.js';

/** Remembers the highest version seen of each thing, which makes repeats and any order harmless. */
export class Inbox {
  constructor(private readonly database: Database) {}

  /** Does the work in a transaction, unless this snapshot or a later one has been applied. */
  apply({ topic, key, version }: Snapshot, work: (tx: Transaction) => Promise<unknown>) {
    return this.database.transaction(async (tx) => {
      const newer = await tx.query<unknown[]>(
        `INSERT INTO inbox (topic, key, version) VALUES ($1, $2, $3)
         ON CONFLICT (topic, key) DO UPDATE SET version = $3 WHERE inbox.version < $3
         RETURNING 1`,
        [topic, key, version],
      );
      if (newer.length > 0) await work(tx);
    });
  }

  async setAside({ topic, key, version, payload }: Envelope, error: unknown): Promise<void> {
    await this.database.manager.query(
      `INSERT INTO set_aside (topic, key, version, payload, error) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (topic, key) DO UPDATE
         SET version = $3, payload = $4, error = $5, failed_at = now()
         WHERE set_aside.version <= $3`,
      [topic, key, version, Buffer.from(payload), String(error)],
    );
  }

  /** What was set aside and has not been overtaken by a later snapshot since. */
  async stillSetAside(): Promise<Envelope[]> {
    await this.database.manager.query(
      `DELETE FROM set_aside USING inbox
        WHERE (set_aside.topic, set_aside.key) = (inbox.topic, inbox.key)
          AND set_aside.version <= inbox.version`,
    );
    return this.database.manager.query(
      `SELECT topic, key, version, payload, '' AS traceparent
         FROM set_aside ORDER BY failed_at LIMIT 100`,
    );
  }
}
