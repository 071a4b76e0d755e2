import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Change } from '#contracts/board/v1/change';
import type { Project } from '#contracts/board/v1/project';
import type { JobStatus } from '#contracts/dispatcher/v1/job';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import { CardEntity } from './card.entity.js';
import { ProjectEntity } from './project.entity.js';
import { demoOfStatus, OWNER } from './recording-job.js';
import { RecordingsService } from './recordings.service.js';
import { TriageService } from './triage.service.js';

/** Creates and updates demos from other services' events. No card waits for a demo. */
@Controller()
export class FactConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly recordings: RecordingsService,
    private readonly triage: TriageService,
  ) {}

  @Consumes(topics.project)
  onProject(event: Snapshot<Project>) {
    const { key: project, setupCommand } = event.message;
    return this.inbox.apply(event, (tx) =>
      tx.upsert(ProjectEntity, { project, setupCommand }, ['project']),
    );
  }

  @Consumes(topics.change)
  onChange(event: Snapshot<Change>) {
    return this.storeFacts(event, { change: event.message });
  }

  @Consumes(topics.pullRequest)
  onPullRequest(event: Snapshot<PullRequest>) {
    return this.storeFacts(event, { pull: event.message, open: event.message.state === 'open' });
  }

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.apply(event, (tx) =>
      this.recordings.advance(tx, status, demoOfStatus(status)),
    );
  }

  private async storeFacts(event: Snapshot<Change | PullRequest>, facts: Partial<CardEntity>) {
    const { project, card } = event.message;
    await this.inbox.apply(event, async (tx) => {
      await tx.query('INSERT INTO cards (card, project) VALUES ($1, $2) ON CONFLICT DO NOTHING', [
        card,
        project,
      ]);
      await tx.update(CardEntity, { card }, facts);
      await this.recordings.ensureDemo(tx, card);
    });
    this.triage.wake();
  }
}
