import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Project } from '#contracts/board/v1/project';
import { grantRole } from './member-queries.js';

@Controller()
export class ProjectConsumer {
  constructor(private readonly inbox: Inbox) {}

  /** Whoever creates a project owns it. A later snapshot does not bring a removed creator back. */
  @Consumes(topics.project)
  onProject(event: Snapshot<Project>) {
    const { key, creator } = event.message;
    return this.inbox.apply(event, async (tx) => {
      const added = await tx.query<unknown[]>(
        'INSERT INTO project (key) VALUES ($1) ON CONFLICT DO NOTHING RETURNING key',
        [key],
      );
      if (added.length > 0) await grantRole(tx, key, creator, 'owner');
    });
  }
}
