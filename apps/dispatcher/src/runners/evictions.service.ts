import { Injectable } from '@nestjs/common';
import { Result } from '#contracts/dispatcher/v1/job';
import { Database } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { AttemptsService, type LiveAttempt } from '../attempts/attempts.service.js';
import { ended, JobsService } from '../jobs/jobs.service.js';
import { PresenceService } from './presence.service.js';

/** A revocation wakes the loop. The sweep finds later jobs that require a revoked runner. */
const SWEEP_MS = 10_000;

const REVOKED = '(SELECT runner FROM standing WHERE revoked)';

/** Disconnects revoked runners and takes their jobs away, without waiting for their leases. */
@Injectable()
export class EvictionsService {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly presence: PresenceService,
    private readonly attempts: AttemptsService,
    private readonly jobs: JobsService,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.evict(), {
      periodMs: SWEEP_MS,
      failure: 'A revoked runner could not be relieved of its jobs',
    });
  }

  readonly wake = (): void => this.loop.wake();

  /** Streams are closed first, so that a lost job is not given back to the runner that lost it. */
  private async evict(): Promise<void> {
    const { manager } = this.database;
    const linked = await manager.query<{ id: string; link: string }[]>(
      `SELECT id, link FROM runner WHERE link IS NOT NULL AND id IN ${REVOKED}`,
    );
    for (const { id, link } of linked) await this.presence.disconnect(id, link);

    const held = await manager.query<LiveAttempt[]>(
      `SELECT id, job, runner FROM attempt WHERE state = 'live' AND runner IN ${REVOKED}`,
    );
    for (const attempt of held) await this.attempts.lose(attempt);

    const stranded = await manager.query<{ id: string }[]>(
      `SELECT id FROM job WHERE state = 'queued' AND required_runner IN ${REVOKED}`,
    );
    for (const { id } of stranded) await this.stopStranded(id);
  }

  private stopStranded(id: string): Promise<void> {
    const summary =
      'The only runner that could do this has left the fleet; what it held is still in its folder.';
    return this.database.transaction(async (tx) => {
      const [job] = await this.jobs.lockWhere(tx, 'id = $1', [id]);
      if (job?.state !== 'queued') return;
      await this.jobs.change(tx, job, ended({ result: Result.STOPPED, summary }));
    });
  }
}
