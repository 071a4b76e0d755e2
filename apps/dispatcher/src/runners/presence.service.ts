import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Outbox, topics } from '#bus';
import { Advertisement, type Instruction } from '#contracts/dispatcher/v1/runner';
import { Database, type Transaction } from '#database';
import { encode } from '#rpc';
import type { LiveAttempt } from '../attempts/attempts.service.js';
import { ReplicasService } from '../replicas/replicas.service.js';
import type { RunnerStream } from './runner-stream.js';

interface StoredRunner {
  id: string;
  link: string | null;
  advertisement: Buffer;
  change_time: Date;
}

/** This has a column, so that finding out whether any round may wait for a sign-in is cheap. */
const needsSignIn = ({ programs }: Advertisement) =>
  programs.some((program) => program.needsSignIn && !program.problem);

/** Stores which runners are connected, on which stream, and when each sent its last heartbeat. */
@Injectable()
export class PresenceService {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
    private readonly replicas: ReplicasService,
  ) {}

  /**
   * Makes this the runner's current stream, and returns the live attempts that the runner no longer
   * holds. Fencing: writing the row waits for a claim on the old stream and fails any later one, so
   * no attempt is missed.
   */
  connect(
    stream: RunnerStream,
    advertisement: Advertisement,
    held: string[],
  ): Promise<LiveAttempt[]> {
    const { id, name, projects } = stream.runner;
    return this.database.transaction(async (tx) => {
      const [old] = await tx.query<{ link: string | null }[]>(
        'SELECT link FROM runner WHERE id = $1 FOR UPDATE',
        [id],
      );
      await this.write(
        tx,
        `INSERT INTO runner (id, name, projects, advertisement, link, needs_sign_in, change_time, heard_at)
         VALUES ($1, $2, $3, $4, $5, $6, now(), now())
         ON CONFLICT (id) DO UPDATE SET name = $2, projects = $3, advertisement = $4, link = $5,
                                        needs_sign_in = $6, change_time = now(), heard_at = now()`,
        [
          id,
          name,
          projects,
          encode(Advertisement, advertisement),
          stream.id,
          needsSignIn(advertisement),
        ],
      );
      await renew(tx, stream, held);
      if (old?.link) this.announceUnlinked(tx, id, old.link);
      return tx.query<LiveAttempt[]>(
        `SELECT id, job, runner FROM attempt WHERE runner = $1 AND state = 'live' AND id <> ALL($2)`,
        [id, held],
      );
    });
  }

  /** Renews the leases that a heartbeat names. Fencing: returns false for a superseded stream. */
  renew(stream: RunnerStream, held: string[]): Promise<boolean> {
    return renew(this.database.manager, stream, held);
  }

  /** Says which of a runner's attempts must stop, have messages, or are stale (fencing). */
  async instructions({ runner }: RunnerStream, held: string[]): Promise<Instruction[]> {
    if (held.length === 0) return [];
    const all = await this.database.manager.query<Instruction[]>(
      `SELECT held.id AS attempt, coalesce(attempt.state, 'lost') = 'lost' AS stale,
              coalesce(stop, false) AS stop, coalesce(last_message, 0) AS "lastMessage"
         FROM unnest($2::text[]) AS held (id)
         LEFT JOIN attempt ON attempt.id = held.id AND attempt.runner = $1
         LEFT JOIN job ON job.id = attempt.job AND attempt.state = 'live'`,
      [runner.id, held],
    );
    return all.filter(({ stale, stop, lastMessage }) => stale || stop || lastMessage > 0);
  }

  async advertise(stream: RunnerStream, advertisement: Advertisement): Promise<void> {
    await this.database.transaction((tx) =>
      this.write(
        tx,
        'UPDATE runner SET advertisement = $3, needs_sign_in = $4 WHERE id = $1 AND link = $2',
        [
          stream.runner.id,
          stream.id,
          encode(Advertisement, advertisement),
          needsSignIn(advertisement),
        ],
      ),
    );
  }

  /** The runner's attempts stay live, since a runner that is cut off lets its agents work on. */
  async disconnect(runner: string, link: string): Promise<void> {
    await this.database.transaction(async (tx) => {
      const sql = 'UPDATE runner SET link = NULL, change_time = now() WHERE id = $1 AND link = $2';
      if (await this.write(tx, sql, [runner, link])) this.announceUnlinked(tx, runner, link);
    });
  }

  /** Disconnects runners that are cut off, or whose replica was killed. */
  async disconnectSilent(since: Date): Promise<void> {
    const silent = await this.database.manager.query<{ id: string; link: string }[]>(
      'SELECT id, link FROM runner WHERE link IS NOT NULL AND heard_at < $1',
      [since],
    );
    for (const { id, link } of silent) await this.disconnect(id, link);
  }

  /** Runs a statement on one runner's row, and publishes the row if it was written. */
  private async write(tx: Transaction, sql: string, values: unknown[]): Promise<boolean> {
    const [row] = await tx.query<StoredRunner[]>(
      `WITH written AS (${sql} RETURNING *) SELECT * FROM written`,
      values,
    );
    if (!row) return false;
    const presence = {
      runner: row.id,
      connected: row.link !== null,
      advertisement: Advertisement.decode(row.advertisement),
      changeTime: row.change_time,
    };
    this.outbox.put(tx, topics.runnerPresence, presence, { live: presence.connected });
    tx.afterCommit(() => this.replicas.announce('presence', {}));
    return true;
  }

  private announceUnlinked(tx: Transaction, runner: string, link: string): void {
    tx.afterCommit(() => this.replicas.announce('unlinked', { runner, link }));
  }
}

async function renew(
  manager: EntityManager,
  stream: RunnerStream,
  held: string[],
): Promise<boolean> {
  const heard = await manager.query<unknown[]>(
    `WITH heard AS (UPDATE runner SET heard_at = now() WHERE id = $1 AND link = $2 RETURNING id),
          renewed AS (UPDATE attempt SET renewed_at = now()
                       WHERE runner = (SELECT id FROM heard) AND state = 'live' AND id = ANY($3))
     SELECT FROM heard`,
    [stream.runner.id, stream.id, held],
  );
  return heard.length > 0;
}
