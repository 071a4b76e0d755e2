import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Database } from '#database';
import { Peers } from '#service';
import { listOf } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { BoardSettings } from '../settings.js';
import { selectKeys } from '../storage/relatives.js';

/** How many cards are decided under one hold of the project's lock. */
const BATCH = 50;
/** Each job has a time limit, so this only ends the wait for one that the dispatcher never got. */
const LONGEST_WAIT_MS = 3_600_000;
const RUNNER_IS_AWAY = ['no_runner', 'runner_unavailable'];

const ACTIVE_CARDS = `
  SELECT key FROM cards WHERE project = $1 AND NOT archived
     AND (worktrees <> '[]' OR unmerged OR needs IS NOT NULL
          OR key IN (SELECT card FROM rounds WHERE project = $1 AND NOT settled))
   LIMIT ${BATCH}`;

const OPEN_JOBS = `
  SELECT id::text, card FROM rounds WHERE project = $1 AND NOT settled
  UNION ALL
  SELECT worktree ->> 'cleanup', key FROM cards, jsonb_array_elements(worktrees) worktree
   WHERE project = $1 AND worktree ? 'cleanup'
  ORDER BY card`;

/** Ends the work of a project that is being removed, so that what is not pushed gets saved. */
@Injectable()
export class WindingDownService {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly settings: BoardSettings,
    private readonly peers: Peers,
  ) {}

  /** Returns a sentence about what the removal still waits for, if anything. */
  async advance(project: string, startedAt: Date): Promise<string | undefined> {
    while (await this.archiveSome(project));
    const jobs = await this.database.manager.query<{ id: string; card: string }[]>(OPEN_JOBS, [
      project,
    ]);
    if (jobs.length === 0 || Date.now() - +startedAt > LONGEST_WAIT_MS) return undefined;

    const queue = this.peers.client(QueueServiceDefinition);
    const { waits } = await queue.explainJobs({ project, jobs: jobs.map(({ id }) => id) });
    const stuck = waits.filter(({ reason }) => RUNNER_IS_AWAY.includes(reason));
    const cards = listOf([...new Set(jobs.map(({ card }) => card))]);
    const stuckSince = await this.noteStuck(project, stuck.length === jobs.length);
    if (!stuckSince) return `Stopping agents and saving unpushed work for ${cards}.`;
    const runnerWaitMs = this.settings.REMOVAL_WAIT_MS;
    if (Date.now() - +stuckSince > runnerWaitMs) return undefined;
    return `Waiting up to ${Math.ceil(runnerWaitMs / 1000)} seconds for a runner to save the work of ${cards}; after that, the work stays in the runner's folder. ${stuck[0]?.message}`;
  }

  private async noteStuck(project: string, stuck: boolean): Promise<Date | null | undefined> {
    const [[removal]] = await this.database.manager.query<[{ since: Date | null }[]]>(
      `UPDATE removals SET stuck_since = CASE WHEN $2 THEN coalesce(stuck_since, $3) END
        WHERE project = $1 RETURNING stuck_since AS since`,
      [project, stuck, new Date()],
    );
    return removal?.since;
  }

  /**
   * Reconciling archives a removed project's card, which stops its rounds and removes its
   * worktrees.
   */
  private async archiveSome(project: string): Promise<boolean> {
    const keys = await selectKeys(this.database.manager, ACTIVE_CARDS, [project]);
    if (keys.length > 0) await this.board.reconsider(project, keys);
    return keys.length > 0;
  }
}
