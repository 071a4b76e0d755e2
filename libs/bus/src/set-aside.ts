import { lastValueFrom } from 'rxjs';
import type { Database } from '#database';
import type { Envelope } from './envelope.js';
import type { Inbox } from './inbox.js';
import type { JetStreamTransport } from './jetstream.transport.js';
import type { Snapshot, Topic } from './topics.js';

interface Shelved {
  topic: string;
  key: string;
  error: string;
  failTime: Date;
}

/** An operator's view of the events that a service has set aside. */
export class SetAside {
  constructor(
    private readonly database: Database,
    private readonly inbox: Inbox,
    private readonly transport: JetStreamTransport,
  ) {}

  /** By topic and key, less those that a later snapshot has overtaken. */
  list(after: { topic: string; key: string }, limit: number): Promise<Shelved[]> {
    return this.database.manager.query(
      `SELECT topic, key, left(error, 1000) AS error, failed_at AS "failTime"
         FROM set_aside LEFT JOIN inbox USING (topic, key)
        WHERE set_aside.version > coalesce(inbox.version, -1) AND (topic, key) > ($1, $2)
        ORDER BY topic, key LIMIT $3`,
      [after.topic, after.key, limit],
    );
  }

  /** Returns false if there is no such event, and throws what its handler throws. */
  async retry(topic: string, key: string): Promise<boolean> {
    const { manager } = this.database;
    const [envelope] = await manager.query<Envelope[]>(
      `SELECT topic, key, version, payload, '' AS traceparent
         FROM set_aside WHERE (topic, key) = ($1, $2)`,
      [topic, key],
    );
    if (!envelope) return false;
    await this.handle(envelope).catch(async (error: unknown) => {
      await this.inbox.setAside(envelope, error);
      throw error;
    });
    await manager.query('DELETE FROM set_aside WHERE (topic, key, version) = ($1, $2, $3)', [
      topic,
      key,
      envelope.version,
    ]);
    return true;
  }

  private async handle({ topic, key, version, payload }: Envelope): Promise<void> {
    const handler = this.transport.getHandlerByPattern(topic);
    if (!handler) return;
    const { type } = handler.extras?.topic as Topic;
    const snapshot: Snapshot = { topic, key, version, message: type.decode(payload) };
    const handled = this.transport.transformToObservable(handler(snapshot));
    await lastValueFrom(handled, { defaultValue: undefined });
  }
}
