import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Database, queryPrepared } from '#database';
import { Loop } from '#loop';
import { Logger } from '#telemetry';
import type { Entry } from './entry.js';

const OUTCOMES_EVERY_MS = 250;

/**
 * This statement does not wait for the disk. The audited change does, and Postgres flushes its log
 * in order, so on one server no change is durable before its entry is.
 */
const WRITE = `
  INSERT INTO audit_entry
  SELECT entry.* FROM json_populate_recordset(NULL::audit_entry, $1) AS entry,
                      set_config('synchronous_commit', 'off', true)
  ON CONFLICT (id) DO UPDATE
    SET (actor_kind, actor_id, actor_name, project, card, request, outcome, result, target) =
        (excluded.actor_kind, excluded.actor_id, excluded.actor_name, excluded.project,
         excluded.card, excluded.request, excluded.outcome, excluded.result, excluded.target)`;

/** Writes an entry before its call, and the outcome after it, when the caller no longer waits. */
@Injectable()
export class EntryWriter implements OnApplicationShutdown {
  private readonly outcomes = new Set<Entry>();
  /** This loop is not registered with `Loops`, which stop before the last calls have ended. */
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

  writeNow(entry: Entry): Promise<void> {
    return this.write([entry]);
  }

  writeLater(entry: Entry): void {
    this.outcomes.add(entry);
  }

  async erase({ id }: Entry): Promise<void> {
    await this.database.manager.query('DELETE FROM audit_entry WHERE id = $1', [id]);
  }

  /** Entries that cannot be written stay queued for the next flush. */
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
    await queryPrepared(this.database.manager, WRITE, [JSON.stringify(entries)]);
  }
}
