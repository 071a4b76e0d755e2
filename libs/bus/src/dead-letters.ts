import type { Database } from '#database';
import type { Envelope } from './envelope.js';

const ENVELOPES = `SELECT topic, key, version, payload, '' AS traceparent FROM set_aside`;

interface DeadLetter {
  topic: string;
  key: string;
  error: string;
  failTime: Date;
}

/**
 * The dead letters: events that a service has failed to handle, at most one for each topic and key.
 * Users, the API and the table call them "set aside".
 */
export class DeadLetters {
  constructor(private readonly database: Database) {}

  async put({ topic, key, version, payload }: Envelope, error: unknown): Promise<void> {
    await this.database.manager.query(
      `INSERT INTO set_aside (topic, key, version, payload, error) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (topic, key) DO UPDATE
         SET version = $3, payload = $4, error = $5, failed_at = now()
         WHERE set_aside.version <= $3`,
      [topic, key, version, Buffer.from(payload), String(error)],
    );
  }

  async remove({ topic, key, version }: Envelope): Promise<void> {
    await this.database.manager.query(
      'DELETE FROM set_aside WHERE (topic, key, version) = ($1, $2, $3)',
      [topic, key, version],
    );
  }

  async find(topic: string, key: string): Promise<Envelope | undefined> {
    const [envelope] = await this.database.manager.query<Envelope[]>(
      `${ENVELOPES} WHERE (topic, key) = ($1, $2)`,
      [topic, key],
    );
    return envelope;
  }

  /**
   * Deletes the dead letters that a later snapshot has superseded, and returns those tried longest
   * ago.
   */
  async due(): Promise<Envelope[]> {
    await this.database.manager.query(
      `DELETE FROM set_aside USING inbox
        WHERE (set_aside.topic, set_aside.key) = (inbox.topic, inbox.key)
          AND set_aside.version <= inbox.version`,
    );
    return this.database.manager.query(`${ENVELOPES} ORDER BY failed_at LIMIT 100`);
  }

  /** Lists dead letters by topic and key, without those that a later snapshot has superseded. */
  list(after: { topic: string; key: string }, limit: number): Promise<DeadLetter[]> {
    return this.database.manager.query(
      `SELECT topic, key, left(error, 1000) AS error, failed_at AS "failTime"
         FROM set_aside LEFT JOIN inbox USING (topic, key)
        WHERE set_aside.version > coalesce(inbox.version, -1) AND (topic, key) > ($1, $2)
        ORDER BY topic, key LIMIT $3`,
      [after.topic, after.key, limit],
    );
  }
}
