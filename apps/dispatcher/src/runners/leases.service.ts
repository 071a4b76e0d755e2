import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { AttemptsService, type LiveAttempt } from '../attempts/attempts.service.js';
import { DispatcherSettings } from '../settings.js';
import { PresenceService } from './presence.service.js';

/**
 * Expires leases. A lease expires only if its runner was silent for its whole length while the
 * control plane was up. The gateway's ticks take the same path as a heartbeat, so an unbroken run
 * of ticks, which the table `hearing` records, proves that it was up.
 */
@Injectable()
export class LeasesService {
  constructor(
    private readonly database: Database,
    private readonly attempts: AttemptsService,
    private readonly presence: PresenceService,
    private readonly settings: DispatcherSettings,
  ) {
    const shortest = 3 * settings.HEARTBEAT_MS;
    if (settings.LEASE_MS < shortest) {
      const sentence = `The setting YARDMASTER_LEASE_MS is too short; make it at least ${shortest}, which is three heartbeats.`;
      throw new Refusal('INVALID_ARGUMENT', 'SETTING', sentence);
    }
  }

  async tick(): Promise<void> {
    // A longer gap between ticks is an outage. A shorter one leaves a runner time to reconnect.
    const outageMs = this.settings.LEASE_MS / 2;
    const [cutOff] = await this.database.manager.query<{ since: Date }[]>(
      `WITH ticked AS (
         UPDATE hearing SET ticked_at = now(),
           since = CASE WHEN ticked_at < now() - $1 * interval '1 ms' THEN now() ELSE since END
         RETURNING since AS unbroken_since, now() - $2 * interval '1 ms' AS since)
       SELECT since FROM ticked WHERE unbroken_since <= since`,
      [outageMs, this.settings.LEASE_MS],
    );
    if (!cutOff) return;
    // Runners are disconnected first, so that a lost job is not given back to the one that lost it.
    await this.presence.disconnectSilent(cutOff.since);
    for (const attempt of await this.expired(cutOff.since)) {
      await this.attempts.lose(attempt, cutOff.since);
    }
  }

  /**
   * A job with an exclusive resource may still be using it, so its lease expires only if its owner
   * stops it, or if its runner has kept sending heartbeats that leave it out.
   */
  private expired(silentSince: Date): Promise<LiveAttempt[]> {
    return this.database.manager.query(
      `SELECT attempt.id, attempt.job, attempt.runner
         FROM attempt JOIN job ON job.id = attempt.job JOIN runner ON runner.id = attempt.runner
        WHERE attempt.state = 'live' AND renewed_at < $1
          AND (exclusive IS NULL OR stop OR heard_at > renewed_at + $2 * interval '1 ms')`,
      [silentSince, this.settings.LEASE_MS],
    );
  }
}
