import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { RunnerPresence } from '#contracts/dispatcher/v1/runner';
import { RunnerRow } from './runner.entity.js';

@Controller()
export class PresenceConsumer {
  constructor(private readonly inbox: Inbox) {}

  @Consumes(topics.runnerPresence)
  onPresence(event: Snapshot<RunnerPresence>): Promise<void> {
    const { runner: id, connected, advertisement = null, changeTime } = event.message;
    return this.inbox.apply(event, (tx) =>
      tx.update(RunnerRow, { id }, { connected, advertisement, changeTime }),
    );
  }
}
