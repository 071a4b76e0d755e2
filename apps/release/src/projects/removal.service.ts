import { Injectable } from '@nestjs/common';
import { Outbox, topics } from '#bus';
import { Database, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { Scheduler } from '../reconciler/scheduler.service.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { SamplesService } from './samples.service.js';

/** The repository's row is deleted first, which waits for the events that are being applied. */
const TABLES = [
  'repositories',
  'checks',
  'pull_requests',
  'changes',
  'check_settings',
  'releases',
  'deliveries',
  'trials',
  'base_checks',
  'installs',
];

/** An event's key is a project's key or a card's key, which may have a job owner as a prefix. */
const OF_PROJECT = `split_part(regexp_replace(key, '^.*/', ''), '-', 1) = $1`;

/** Deletes a project's data. It deletes the git repository only if that is a sample. */
@Injectable()
export class RemovalService {
  constructor(
    private readonly database: Database,
    private readonly scheduler: Scheduler,
    private readonly outbox: Outbox,
    private readonly mirrors: MirrorsService,
    private readonly samples: SamplesService,
  ) {}

  /** Deletes the files before the row that names them, so that a retry finishes after a crash. */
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

  /** Leaves the inbox's versions, which it needs to recognise a repeated event. */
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
