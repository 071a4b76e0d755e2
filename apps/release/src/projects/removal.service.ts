import { Injectable } from '@nestjs/common';
import { Outbox, topics } from '#bus';
import { Database, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { Scheduler } from '../reconciler/scheduler.service.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { SamplesService } from './samples.service.js';

/** The repository's row goes first, which waits for the events that are being applied. */
const TABLES = [
  'repositories',
  'checks',
  'pull_requests',
  'changes',
  'check_settings',
  'releases',
  'deliveries',
  'trials',
];

/** An event's key is a project's key, or a card's with or without an owner of jobs before it. */
const OF_PROJECT = `split_part(regexp_replace(key, '^.*/', ''), '-', 1) = $1`;

/** Forgets a project. Of the repositories, it deletes only one that it made for a sample. */
@Injectable()
export class RemovalService {
  constructor(
    private readonly database: Database,
    private readonly scheduler: Scheduler,
    private readonly outbox: Outbox,
    private readonly mirrors: MirrorsService,
    private readonly samples: SamplesService,
  ) {}

  /** The files go before the row that names them, so that a repeat finishes what a crash left. */
  async remove(project: string): Promise<void> {
    const { manager } = this.database;
    const removed = await this.scheduler.interrupt(project, async () => {
      const row = await manager.findOneBy(RepositoryEntity, { project });
      if (row) await this.mirrors.remove(row.id);
      const isOnlyUser = row && (await manager.countBy(RepositoryEntity, { url: row.url })) === 1;
      if (isOnlyUser) await this.samples.remove(row.url);
      await this.database.transaction((tx) => this.deleteRows(tx, project));
    });
    if (removed) return;
    const sentence = `The repository of ${project} is in use just now; try again in a minute.`;
    throw new Refusal('UNAVAILABLE', 'BUSY', sentence);
  }

  /** The inbox keeps its versions, by which it knows a repeated event. */
  private async deleteRows(tx: Transaction, project: string): Promise<void> {
    for (const table of TABLES) {
      await tx.query(`DELETE FROM ${table} WHERE project = $1`, [project]);
    }
    await tx.query(`DELETE FROM set_aside WHERE ${OF_PROJECT}`, [project]);
    const jobs = [project, topics.wantedJobs.name];
    await tx.query(`DELETE FROM outbox WHERE ${OF_PROJECT} AND topic <> $2`, jobs);
    const wanted = await tx.query<{ key: string }[]>(
      `SELECT key FROM outbox WHERE ${OF_PROJECT} AND topic = $2 AND live`,
      jobs,
    );
    for (const { key } of wanted) {
      const [owner = '', card = ''] = key.split('/');
      this.outbox.put(tx, topics.wantedJobs, { owner, project, card, jobs: [] }, { live: false });
    }
  }
}
