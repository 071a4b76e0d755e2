import { Injectable } from '@nestjs/common';
import { Instruction } from '#contracts/dispatcher/v1/runner';
import type { Transaction } from '#database';
import { ProjectData } from '#service';
import { ReplicasService } from '../replicas/replicas.service.js';

@Injectable()
export class ProjectDataService extends ProjectData {
  readonly rows = [{ table: 'job', where: `project = $1 AND state <> 'running'` }];

  constructor(private readonly replicas: ReplicasService) {
    super();
  }

  /** Deletes the checks and recordings that still run, and tells their runners to end them. */
  override async finish(tx: Transaction, project: string): Promise<void> {
    // The project's row is locked first, as in a claim, so that no job starts meanwhile.
    await tx.query('DELETE FROM project WHERE key = $1', [project]);
    const live = await tx.query<{ id: string; runner: string }[]>(
      `SELECT attempt.id, attempt.runner FROM attempt JOIN job ON job.id = attempt.job
        WHERE project = $1 AND attempt.state = 'live'`,
      [project],
    );
    await tx.query('DELETE FROM job WHERE project = $1', [project]);
    tx.afterCommit(() => {
      for (const { id, runner } of live) {
        const instruction = Instruction.create({ attempt: id, stale: true });
        this.replicas.announce('instruction', { runner, instruction });
      }
      this.replicas.announce('opening', {});
      this.replicas.announce('resource', {});
    });
  }
}
