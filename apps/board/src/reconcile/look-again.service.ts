import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';
import { Logger } from '#telemetry';
import { countsWip } from '#workflow';
import { BoardSettings } from '../settings.js';
import type { BoardTransaction } from './board-transaction.js';
import { BoardService } from './board.service.js';

/** How many cards are decided under one hold of the project's lock. */
const BATCH = 50;

/** Decides cards again when a pause has run out, or the rules have changed under them. */
@Injectable()
export class LookAgainService {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly logger: Logger,
    settings: BoardSettings,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.runOnce(), {
      periodMs: settings.LOOK_AGAIN_MS,
      failure: 'Cards could not be looked at again',
    });
  }

  /**
   * Has every card decided again, after a change of the workflow or the settings. Cards with a WIP
   * place or rounds go first, in this transaction, since others depend on them.
   */
  async scheduleAll(board: BoardTransaction): Promise<void> {
    const { tx, project } = board;
    await tx.query('UPDATE cards SET look_again_at = $2 WHERE project = $1 AND NOT archived', [
      project.key,
      new Date(),
    ]);
    const wipColumns = project.workflow.columns.filter(countsWip).map(({ slug }) => slug);
    const first = await tx.query<{ key: string }[]>(
      `SELECT key FROM cards WHERE project = $1 AND NOT archived
        ORDER BY column_slug = ANY($2) DESC, wip_place IS NULL,
                 key IN (SELECT card FROM rounds WHERE project = $1 AND NOT settled) DESC, queue_order
        LIMIT $3`,
      [project.key, wipColumns, 4 * BATCH],
    );
    board.reconsider(first.map(({ key }) => key));
    tx.afterCommit(this.loop.wake);
  }

  async runOnce(): Promise<number | undefined> {
    // The latest go first, so that an expired backoff does not queue behind a whole project's
    // cards.
    const due = await this.database.manager.query<{ project: string; keys: string[] }[]>(
      `SELECT project, array_agg(key) AS keys FROM (
         SELECT project, key FROM cards WHERE look_again_at <= $1 ORDER BY look_again_at DESC LIMIT $2
       ) due GROUP BY project`,
      [new Date(), BATCH],
    );
    for (const { project, keys } of due) {
      await this.board.reconsider(project, keys).catch((err: unknown) => this.postpone(keys, err));
    }
    return due.length > 0 ? 0 : undefined;
  }

  /** Retries the cards later, so that those which cannot be decided do not hold up the rest. */
  private async postpone(keys: string[], err: unknown): Promise<void> {
    this.logger.error({ err, keys }, 'Cards could not be decided');
    await this.database.manager.query(
      `UPDATE cards SET look_again_at = now() + random() * interval '1 minute'
        WHERE key IN (SELECT key FROM cards WHERE key = ANY($1) FOR UPDATE SKIP LOCKED)`,
      [keys],
    );
  }
}
