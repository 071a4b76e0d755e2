import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { Change } from '#contracts/board/v1/change';
import type { DemoAnnouncement } from '#contracts/demo/v1/demo';
import { currentTraceparent } from '#telemetry';
import { ProjectInbox } from '../repositories/project-inbox.service.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { ChangeEntity } from './change.entity.js';

@Controller()
export class ChangeConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly wakeups: WakeupsService,
  ) {}

  @Consumes(topics.change)
  onChange(event: Snapshot<Change>) {
    const change = event.message;
    const { commit = null, mergeCommit = null, stackedOn = null, baseBranch = null } = change;
    const row = { ...change, commit, mergeCommit, stackedOn, baseBranch };
    return this.inbox.apply(event, change.project, async (tx) => {
      await tx.upsert(ChangeEntity, { ...row, traceparent: currentTraceparent() }, ['card']);
      await this.wakeups.wake(tx, { project: change.project, card: change.card });
    });
  }

  @Consumes(topics.demo)
  onDemo(event: Snapshot<DemoAnnouncement>) {
    const { project, card } = event.message;
    return this.inbox.apply(event, project, async (tx) => {
      await tx.update(ChangeEntity, { card }, { hasDemo: true });
      await this.wakeups.wake(tx, { project, card });
    });
  }
}
