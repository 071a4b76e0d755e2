import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Presence } from '../runners/presence.store.js';
import { Attempts, type HeldAttempt } from './attempts.service.js';
import { LeaseTerms } from './lease.settings.js';

/**
 * A lease runs out when its runner has been silent for its whole length while it could have been
 * heard. A tick passes through gateway, dispatcher and Postgres, as a heartbeat does, so an
 * unbroken run of ticks is the proof of that.
 */
@Injectable()
export class Leases {
  constructor(
    private readonly database: Database,
    private readonly attempts: Attempts,
    private readonly presence: Presence,
    private readonly terms: LeaseTerms,
  ) {}

  async tick(): Promise<void> {
    const [heard] = await this.database.manager.query<{ since: Date }[]>(
      `WITH ticked AS (
         UPDATE hearing SET ticked_at = now(),
           since = CASE WHEN ticked_at < now() - $1 * interval '1 ms' THEN now() ELSE since END
         RETURNING since AS unbroken_since, now() - $2 * interval '1 ms' AS since)
       SELECT since FROM ticked WHERE unbroken_since <= since`,
      [this.terms.outageMs, this.terms.leaseMs],
    );
    if (!heard) return;
    // Runners first, so that a lost job is not given back to the one that lost it.
    await this.presence.dropSilent(heard.since);
    for (const attempt of await this.lapsed(heard.since)) {
      await this.attempts.lose(attempt, heard.since);
    }
  }

  /**
   * The holder of an exclusive resource may still be using it, so it keeps its job until its owner
   * stops it, or its runner has gone on advertising without it.
   */
  private lapsed(silentSince: Date): Promise<HeldAttempt[]> {
    return this.database.manager.query(
      `SELECT attempt.id, attempt.job, attempt.runner
         FROM attempt JOIN job ON job.id = attempt.job JOIN runner ON runner.id = attempt.runner
        WHERE attempt.state = 'live' AND renewed_at < $1
          AND (exclusive IS NULL OR stop OR heard_at > renewed_at + $2 * interval '1 ms')`,
      [silentSince, this.terms.leaseMs],
    );
  }
}
