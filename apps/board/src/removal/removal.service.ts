import { Injectable } from '@nestjs/common';
import type { ProjectRemoval, RemoveProjectRequest } from '#contracts/board/v1/project';
import type { PurgeProjectRequest } from '#contracts/board/v1/purge';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import type { ServiceName } from '#installation';
import type { Loop } from '#loop';
import { Refusal } from '#refusal';
import { Loops, Peers, purgeOf } from '#service';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { invalid } from '../requests/refusals.js';
import { WindingDownService } from './winding-down.service.js';

/** The sweep resumes a removal whose replica was killed. */
const SWEEP_MS = 5000;
const WHILE_REMOVING_MS = 300;

/**
 * The dispatcher is purged before the services that store what an attempt sends, so that nothing
 * arrives after their purge. The gateway is last, so that an owner can follow the removal.
 */
const AFTER_RELEASE: ServiceName[] = ['dispatcher', 'demo', 'fleet', 'review', 'board', 'gateway'];

interface Removal extends PurgeProjectRequest {
  startedAt: Date;
  /** The project's work has ended, so its data may be deleted. */
  quiet: boolean;
}

/** Removes projects. Every step can be repeated, so a removal goes on after any crash. */
@Injectable()
export class RemovalService {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly windingDown: WindingDownService,
    private readonly peers: Peers,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.runOnce(), {
      periodMs: SWEEP_MS,
      failure: 'A project could not be removed yet',
    });
  }

  async begin({ project, confirmation }: RemoveProjectRequest): Promise<ProjectRemoval> {
    const waiting = 'Stopping its work.';
    const markAsRemoved = async (board: BoardTransaction) => {
      if (confirmation.trim().toUpperCase() !== project) {
        throw invalid(`Nothing was removed; to confirm, give the project's key, ${project}.`);
      }
      if (board.project.removing) return;
      board.project.removing = true;
      await board.saveProject();
      const sql = 'INSERT INTO removals (project, started_at, waiting) VALUES ($1, $2, $3)';
      await board.tx.query(sql, [project, new Date(), waiting]);
      board.tx.afterCommit(this.loop.wake);
    };
    await this.database.transaction((tx) => this.board.changeIn(tx, project, markAsRemoved));
    return { project, waiting };
  }

  async get(project: string): Promise<ProjectRemoval> {
    const [removal] = await this.database.manager.query<ProjectRemoval[]>(
      'SELECT project, waiting FROM removals WHERE project = $1',
      [project],
    );
    if (removal) return removal;
    throw new Refusal('NOT_FOUND', 'NO_REMOVAL', `No removal of "${project}" is under way.`);
  }

  async runOnce(): Promise<number | undefined> {
    if ((await this.underWay()).length === 0) return undefined;
    await this.database.exclusively('removals', async () => {
      // A removal that fails holds up no other.
      const results = await Promise.allSettled(
        (await this.underWay()).map((removal) => this.advance(removal)),
      );
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    });
    return WHILE_REMOVING_MS;
  }

  private underWay(): Promise<Removal[]> {
    return this.database.manager.query(
      `SELECT project, version, last_card AS "lastCard", started_at AS "startedAt", quiet
         FROM removals JOIN projects ON key = project`,
    );
  }

  private async advance(removal: Removal): Promise<void> {
    const { project, startedAt, quiet } = removal;
    try {
      const waiting = quiet ? undefined : await this.windingDown.advance(project, startedAt);
      if (waiting) return await this.saveProgress(project, waiting, false);
      if (!quiet) await this.saveProgress(project, 'Deleting its data.', true);
      await this.purge(removal);
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : "The board's log has the cause.";
      await this.saveProgress(
        project,
        `The removal is held up, and goes on by itself. ${cause}`,
        false,
      );
      throw error;
    }
  }

  private async purge({ project, version, lastCard }: Removal): Promise<void> {
    const purge = (service: ServiceName) =>
      this.peers.client(purgeOf(service)).purgeProject({ project, version, lastCard });
    await purge('release');
    await this.peers.client(RepositoryServiceDefinition).removeRepository({ project });
    for (const service of AFTER_RELEASE) await purge(service);
    await this.database.manager.query('DELETE FROM projects WHERE key = $1 AND removing', [
      project,
    ]);
  }

  private async saveProgress(project: string, waiting: string, quiet: boolean): Promise<void> {
    await this.database.manager.query(
      'UPDATE removals SET waiting = $2, quiet = quiet OR $3 WHERE project = $1',
      [project, waiting, quiet],
    );
  }
}
