import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { RoundRecord } from '#contracts/board/v1/record';
import type { JobStatus } from '#contracts/dispatcher/v1/job';
import type { Release } from '#contracts/release/v1/release';
import { ProjectInbox } from '../repositories/project-inbox.service.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { judgedByAgent, reported } from './release-state.js';
import { ReleaseStore } from './release-store.service.js';
import { LONGEST_REASON } from './release-validation.js';
import { OWNER, stepOfStatus } from './step-jobs.js';

@Controller()
export class ReleaseConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly store: ReleaseStore,
    private readonly wakeups: WakeupsService,
  ) {}

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.change(event, (release) => reported(release, status.id, stepOfStatus(status)));
  }

  @Consumes(topics.round)
  async onRound(event: Snapshot<RoundRecord>) {
    const { card, round } = event.message;
    if (round?.cause !== 'release' || round.phase !== 'finished' || !round.verdict) return;
    const reason = round.summary.slice(0, LONGEST_REASON);
    await this.change(event, (release) =>
      judgedByAgent(release, { ...round, card, summary: reason }),
    );
  }

  private change(event: Snapshot<{ project: string }>, change: (release: Release) => Release) {
    const { project } = event.message;
    return this.inbox.apply(event, project, async (tx) => {
      const release = await this.store.lock(tx, project);
      if (!release) return;
      await this.store.save(tx, change(release), release);
      await this.wakeups.wake(tx, { project });
    });
  }
}
