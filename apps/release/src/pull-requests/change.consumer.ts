import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { Change } from '#contracts/board/v1/change';
import { currentTraceparent } from '#telemetry';
import { Scheduler } from '../reconciler/scheduler.js';
import { ProjectInbox } from '../repositories/project.inbox.js';
import { ChangeRow } from './change.entity.js';

@Controller()
export class ChangeConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly scheduler: Scheduler,
  ) {}

  @Consumes(topics.change)
  onChange(event: Snapshot<Change>) {
    const change = event.message;
    const { commit = null, mergeCommit = null, stackedOn = null, baseBranch = null } = change;
    const row = { ...change, commit, mergeCommit, stackedOn, baseBranch };
    return this.inbox.apply(event, change.project, async (tx) => {
      await tx.upsert(ChangeRow, { ...row, traceparent: currentTraceparent() }, ['card']);
      await this.scheduler.wake(tx, { project: change.project, card: change.card });
    });
  }
}
