import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Change } from '#contracts/board/v1/change';
import { currentTraceparent } from '#telemetry';
import { Scheduler } from '../reconciler/scheduler.js';
import { ChangeRow } from './change.entity.js';

@Controller()
export class ChangeConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly scheduler: Scheduler,
  ) {}

  @Consumes(topics.change)
  onChange(event: Snapshot<Change>) {
    const { commit = null, mergeCommit = null, stackedOn = null, ...change } = event.message;
    return this.inbox.apply(event, async (tx) => {
      const traceparent = currentTraceparent();
      await tx.upsert(ChangeRow, { ...change, commit, mergeCommit, stackedOn, traceparent }, [
        'card',
      ]);
      await this.scheduler.wake(tx, { project: change.project, card: change.card });
    });
  }
}
