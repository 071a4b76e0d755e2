import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Project } from '#contracts/board/v1/project';
import { ReplicasService } from '../replicas/replicas.service.js';

/** Stores each project's limit on concurrent rounds. */
@Controller()
export class ProjectConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly replicas: ReplicasService,
  ) {}

  @Consumes(topics.project)
  onProject(event: Snapshot<Project>): Promise<void> {
    return this.inbox.apply(event, async (tx) => {
      await tx.query(
        `INSERT INTO project (key, max_rounds) VALUES ($1, $2)
         ON CONFLICT (key) DO UPDATE SET max_rounds = $2`,
        [event.message.key, event.message.maxRounds],
      );
      tx.afterCommit(() => this.replicas.announce('opening', {}));
    });
  }
}
