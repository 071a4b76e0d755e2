import { Controller } from '@nestjs/common';
import { Any } from 'typeorm';
import { Consumes, type Snapshot, topics } from '#bus';
import type { Project } from '#contracts/board/v1/project';
import { JobState, type JobStatus } from '#contracts/dispatcher/v1/job';
import type { Transaction } from '#database';
import { Scheduler } from '../reconciler/scheduler.js';
import { ProjectInbox } from '../repositories/project.inbox.js';
import { CheckSettingsRow } from './check-settings.entity.js';
import { CheckRow, UNDER_WAY } from './check.entity.js';
import { checkOfStatus, OWNER } from './check.job.js';

@Controller()
export class CheckConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly scheduler: Scheduler,
  ) {}

  @Consumes(topics.project)
  onProject(event: Snapshot<Project>) {
    const { key: project, setupCommand, checkCommand } = event.message;
    return this.inbox.apply(event, project, async (tx) => {
      const settings = { project, setupCommand, command: checkCommand.trim() };
      await tx.upsert(CheckSettingsRow, settings, ['project']);
      await this.scheduler.wake(tx, { project });
    });
  }

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.apply(event, status.project, async (tx) => {
      if (status.state === JobState.QUEUED && !(await isQueuingNews(tx, status.id))) return;
      const underWay = { id: status.id, state: Any(UNDER_WAY) };
      const { affected } = await tx.update(CheckRow, underWay, checkOfStatus(status));
      if (affected) await this.scheduler.wake(tx, status);
    });
  }
}

/** A check is queued from birth. Only the train cares that the dispatcher can now say what it waits for. */
async function isQueuingNews(tx: Transaction, check: string): Promise<boolean> {
  const rows = await tx.query<unknown[]>(
    `SELECT FROM checks JOIN changes USING (card)
      WHERE id = $1 AND (state = 'running' OR merge_commit IS NOT NULL OR is_revert)`,
    [check],
  );
  return rows.length > 0;
}
