import { Controller } from '@nestjs/common';
import { Any } from 'typeorm';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Project } from '#contracts/board/v1/project';
import type { JobStatus } from '#contracts/dispatcher/v1/job';
import { Scheduler } from '../reconciler/scheduler.js';
import { CheckSettingsRow } from './check-settings.entity.js';
import { CheckRow, UNDER_WAY } from './check.entity.js';
import { checkOfStatus, OWNER } from './check.job.js';

@Controller()
export class CheckConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly scheduler: Scheduler,
  ) {}

  @Consumes(topics.project)
  onProject(event: Snapshot<Project>) {
    const { key: project, setupCommand, checkCommand } = event.message;
    return this.inbox.apply(event, async (tx) => {
      const settings = { project, setupCommand, command: checkCommand.trim() };
      await tx.upsert(CheckSettingsRow, settings, ['project']);
      await this.scheduler.wake(tx, { project });
    });
  }

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.apply(event, async (tx) => {
      const underWay = { id: status.id, state: Any(UNDER_WAY) };
      const { affected } = await tx.update(CheckRow, underWay, checkOfStatus(status));
      if (affected) await this.scheduler.wake(tx, status);
    });
  }
}
