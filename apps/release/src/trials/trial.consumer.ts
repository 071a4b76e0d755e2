import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { JobStatus } from '#contracts/dispatcher/v1/job';
import { ProjectInbox } from '../repositories/project-inbox.service.js';
import { isUnderWay, OWNER, reported } from './trial-state.js';
import { TrialStore } from './trial-store.service.js';

@Controller()
export class TrialConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly store: TrialStore,
  ) {}

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.apply(event, status.project, async (tx) => {
      const latest = await this.store.lock(tx, status.project);
      if (latest?.trial.id !== status.id || !isUnderWay(latest.trial)) return;
      await this.store.save(tx, { ...latest, trial: reported(latest, status) });
    });
  }
}
