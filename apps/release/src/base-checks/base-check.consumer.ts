import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { JobStatus } from '#contracts/dispatcher/v1/job';
import { checkOfStatus } from '../checks/check-jobs.js';
import { ProjectInbox } from '../repositories/project-inbox.service.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { BaseCheckStore } from './base-check-store.service.js';
import { OWNER } from './base-check.entity.js';

@Controller()
export class BaseCheckConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly store: BaseCheckStore,
    private readonly wakeups: WakeupsService,
  ) {}

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const { owner, project, id } = event.message;
    if (owner !== OWNER) return;
    const fields = checkOfStatus(event.message, 'The check of the base');
    await this.inbox.apply(event, project, async (tx) => {
      await this.store.update(tx, project, [id], fields);
      await this.wakeups.wake(tx, { project });
    });
  }
}
