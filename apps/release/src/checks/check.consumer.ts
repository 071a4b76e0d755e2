import { Controller } from '@nestjs/common';
import { Any } from 'typeorm';
import { Consumes, type Snapshot, topics } from '#bus';
import type { Project } from '#contracts/board/v1/project';
import { JobState, type JobStatus } from '#contracts/dispatcher/v1/job';
import type { Transaction } from '#database';
import { InstallsService } from '../installs/installs.service.js';
import { ProjectInbox } from '../repositories/project-inbox.service.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { checkOfStatus, OWNER } from './check-jobs.js';
import { CheckEntity, CheckSettingsEntity, UNDER_WAY } from './check.entity.js';
import { digestsOf } from './environment-digests.js';

@Controller()
export class CheckConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly wakeups: WakeupsService,
    private readonly installs: InstallsService,
  ) {}

  @Consumes(topics.project)
  onProject(event: Snapshot<Project>) {
    const { key: project, setupCommand, checkCommand } = event.message;
    const { environment, hosts, install } = digestsOf(event.message.environment);
    return this.inbox.apply(event, project, async (tx) => {
      const settings = { project, setupCommand, command: checkCommand.trim(), environment, hosts };
      await tx.upsert(CheckSettingsEntity, settings, ['project']);
      await this.installs.configure(tx, event.message, install);
      await this.wakeups.wake(tx, { project });
    });
  }

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.apply(event, status.project, async (tx) => {
      if (status.state === JobState.QUEUED && !(await needsWakeup(tx, status.id))) return;
      const underWay = { id: status.id, state: Any(UNDER_WAY) };
      const { affected } = await tx.update(CheckEntity, underWay, checkOfStatus(status));
      if (affected) await this.wakeups.wake(tx, status);
    });
  }
}

/** A new check is already queued. Only the train needs waking, to ask why its job waits. */
async function needsWakeup(tx: Transaction, check: string): Promise<boolean> {
  const rows = await tx.query<unknown[]>(
    `SELECT FROM checks JOIN changes USING (card)
      WHERE id = $1 AND (state = 'running' OR merge_commit IS NOT NULL OR is_revert)`,
    [check],
  );
  return rows.length > 0;
}
