import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Change } from '#contracts/board/v1/change';
import type { Project } from '#contracts/board/v1/project';
import type { JobStatus } from '#contracts/dispatcher/v1/job';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import { ProjectRow } from '../settings/project.entity.js';
import { CardRow } from './card.entity.js';
import { demoOfStatus, OWNER } from './demo.job.js';
import { Demos } from './demos.js';
import { Triage } from './triage.loop.js';

/** Demos only follow what others publish. Nothing waits for them, so they delay nothing. */
@Controller()
export class FactConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly demos: Demos,
    private readonly triage: Triage,
  ) {}

  @Consumes(topics.project)
  onProject(event: Snapshot<Project>) {
    const { key: project, setupCommand } = event.message;
    return this.inbox.apply(event, (tx) =>
      tx.upsert(ProjectRow, { project, setupCommand }, ['project']),
    );
  }

  @Consumes(topics.change)
  onChange(event: Snapshot<Change>) {
    return this.note(event, { change: event.message });
  }

  @Consumes(topics.pullRequest)
  onPullRequest(event: Snapshot<PullRequest>) {
    return this.note(event, { pull: event.message, open: event.message.state === 'open' });
  }

  @Consumes(topics.jobStatus)
  async onJobStatus(event: Snapshot<JobStatus>) {
    const status = event.message;
    if (status.owner !== OWNER) return;
    await this.inbox.apply(event, (tx) => this.demos.advance(tx, status, demoOfStatus(status)));
  }

  private async note(event: Snapshot<Change | PullRequest>, facts: Partial<CardRow>) {
    const { project, card } = event.message;
    await this.inbox.apply(event, async (tx) => {
      await tx.query('INSERT INTO cards (card, project) VALUES ($1, $2) ON CONFLICT DO NOTHING', [
        card,
        project,
      ]);
      await tx.update(CardRow, { card }, facts);
      await this.demos.noteHead(tx, card);
    });
    this.triage.wake();
  }
}
