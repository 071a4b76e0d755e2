import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { RunnerStanding } from '#contracts/fleet/v1/fleet';
import { ReplicasService } from '../replicas/replicas.service.js';
import { EvictionsService } from './evictions.service.js';

/** Stores in the table `standing` which runners the fleet has drained or revoked. */
@Controller()
export class RunnerStatusConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly evictions: EvictionsService,
    private readonly replicas: ReplicasService,
  ) {}

  @Consumes(topics.runnerStanding)
  onStatus(event: Snapshot<RunnerStanding>): Promise<void> {
    const { runner, draining, revoked } = event.message;
    return this.inbox.apply(event, async (tx) => {
      await tx.query(
        `INSERT INTO standing (runner, draining, revoked) VALUES ($1, $2, $3)
         ON CONFLICT (runner) DO UPDATE SET draining = $2, revoked = $3`,
        [runner, draining, revoked],
      );
      tx.afterCommit(revoked ? this.evictions.wake : () => this.replicas.announce('opening', {}));
    });
  }
}
