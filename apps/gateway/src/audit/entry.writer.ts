import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Database } from '#database';
import { Loop } from '#loop';
import { Logger } from '#telemetry';
import type { Entry } from './entry.js';

const OUTCOMES_EVERY_MS = 250;

/**
 * It does not wait for the disk. The change that follows does, and Postgres flushes its log in
 * order, so on one server no change is durable before its entry is.
 */
const WRITE = `
  INSERT INTO audit_entry
  SELECT entry.* FROM json_populate_recordset(NULL::audit_entry, $1) AS entry,
                      set_config('synchronous_commit', 'off', true)
  ON CONFLICT (id) DO UPDATE
    SET (actor_kind, actor_id, actor_name, project, card, request, outcome, result, target) =
        (excluded.actor_kind, excluded.actor_id, excluded.actor_name, excluded.project,
         excluded.card, excluded.request, excluded.outcome, excluded.result, excluded.target)`;

/** Gets entries into the table at the least cost to the calls that they are about. */
@Injectable()
export class EntryWriter implements OnApplicationShutdown {
  private gathering?: { entries: Entry[]; written: Promise<void> };
  private writing: Promise<unknown> = Promise.resolve();
  private readonly outcomes = new Set<Entry>();
  /** Not among the service's loops, which stop before the last calls have ended. */
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    logger: Logger,
  ) {
    this.loop = new Loop(() => this.flush(), {
      periodMs: OUTCOMES_EVERY_MS,
      onError: (err) => logger.debug({ err }, 'Outcomes wait to be written to the audit log'),
    });
    this.loop.wake();
  }

  /** Entries that arrive while a statement is under way share the next one. */
  now(entry: Entry): Promise<void> {
    if (!this.gathering) {
      const entries: Entry[] = [];
      const written = this.writing.then(() => {
        this.gathering = undefined;
        return this.write(entries);
      });
      this.gathering = { entries, written };
      this.writing = written.catch(() => undefined);
    }
    this.gathering.entries.push(entry);
    return this.gathering.written;
  }

  soon(entry: Entry): void {
    this.outcomes.add(entry);
  }

  async erase({ id }: Entry): Promise<void> {
    await this.database.manager.query('DELETE FROM audit_entry WHERE id = $1', [id]);
  }

  /** What cannot be written stays for the next time. */
  async flush(): Promise<void> {
    const entries = [...this.outcomes];
    if (entries.length > 0) await this.write(entries);
    for (const entry of entries) this.outcomes.delete(entry);
  }

  async onApplicationShutdown(): Promise<void> {
    this.loop.wake();
    await this.loop.stop();
  }

  private async write(entries: Entry[]): Promise<void> {
    await this.database.manager.query(WRITE, [JSON.stringify(entries)]);
  }
}
