import { Controller } from '@nestjs/common';
import { Consumes, Outbox, type Snapshot, topics } from '#bus';
import { JobState, type JobStatus } from '#contracts/dispatcher/v1/job';
import { ProjectInbox } from '../repositories/project-inbox.service.js';
import { InstallEntity, OWNER, wantedInstalls } from './install.entity.js';

@Controller()
export class InstallConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly outbox: Outbox,
  ) {}

  /** The result does not matter: if the install has failed, the next job runs it and says why. */
  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const { owner, project, id, state } = event.message;
    if (owner !== OWNER || state !== JobState.ENDED) return;
    await this.inbox.apply(event, project, async (tx) => {
      const { affected } = await tx.update(InstallEntity, { project, job: id }, { job: null });
      if (!affected) return;
      this.outbox.put(tx, topics.wantedJobs, wantedInstalls(project, []), { live: false });
    });
  }
}
