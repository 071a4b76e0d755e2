import { Injectable } from '@nestjs/common';
import { Instruction } from '#contracts/dispatcher/v1/runner';
import type { Transaction } from '#database';
import { ProjectData } from '#service';
import { Replicas } from './replicas.service.js';

@Injectable()
export class DispatcherData extends ProjectData {
  readonly rows = [{ table: 'job', where: `project = $1 AND state <> 'running'` }];

  constructor(private readonly replicas: Replicas) {
    super();
  }

  /** A check or a recording may still run. Its attempt goes with it, and its runner is told to end it. */
  override async finish(tx: Transaction, project: string): Promise<void> {
    // First, as in a claim, so that no job starts meanwhile.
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
        this.replicas.tell('instruction', { runner, instruction });
      }
      this.replicas.tell('opening', {});
      this.replicas.tell('resource', {});
    });
  }
}
