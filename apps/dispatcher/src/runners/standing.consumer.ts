import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { RunnerStanding } from '#contracts/fleet/v1/fleet';
import { Replicas } from '../replicas.service.js';
import { Evictions } from './evictions.loop.js';

@Controller()
export class StandingConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly evictions: Evictions,
    private readonly replicas: Replicas,
  ) {}

  @Consumes(topics.runnerStanding)
  onStanding(event: Snapshot<RunnerStanding>): Promise<void> {
    const { runner, draining, revoked } = event.message;
    return this.inbox.apply(event, async (tx) => {
      await tx.query(
        `INSERT INTO standing (runner, draining, revoked) VALUES ($1, $2, $3)
         ON CONFLICT (runner) DO UPDATE SET draining = $2, revoked = $3`,
        [runner, draining, revoked],
      );
      tx.afterCommit(revoked ? this.evictions.wake : () => this.replicas.tell('opening', {}));
    });
  }
}
