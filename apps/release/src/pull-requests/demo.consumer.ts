import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { DemoAnnouncement } from '#contracts/demo/v1/demo';
import { Scheduler } from '../reconciler/scheduler.js';
import { ProjectInbox } from '../repositories/project.inbox.js';
import { ChangeRow } from './change.entity.js';

@Controller()
export class DemoConsumer {
  constructor(
    private readonly inbox: ProjectInbox,
    private readonly scheduler: Scheduler,
  ) {}

  @Consumes(topics.demo)
  onDemo(event: Snapshot<DemoAnnouncement>) {
    const { project, card } = event.message;
    return this.inbox.apply(event, project, async (tx) => {
      await tx.update(ChangeRow, { card }, { hasDemo: true });
      await this.scheduler.wake(tx, { project, card });
    });
  }
}
