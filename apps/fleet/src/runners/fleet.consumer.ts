import { Controller } from '@nestjs/common';
import { In } from 'typeorm';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { RunnerPresence } from '#contracts/dispatcher/v1/runner';
import type { PersonStanding } from '#contracts/gateway/v1/people';
import { EnrolmentTokenEntity } from './enrolment-token.entity.js';
import { RunnerEntity } from './runner.entity.js';

@Controller()
export class FleetConsumer {
  constructor(private readonly inbox: Inbox) {}

  @Consumes(topics.runnerPresence)
  onPresence(event: Snapshot<RunnerPresence>): Promise<void> {
    const { runner: id, connected, advertisement = null, changeTime } = event.message;
    return this.inbox.apply(event, (tx) =>
      tx.update(RunnerEntity, { id }, { connected, advertisement, changeTime }),
    );
  }

  /** Revokes a former admin's tokens, with which they could enrol a machine and get jobs' secrets. */
  @Consumes(topics.personStanding)
  onPerson(event: Snapshot<PersonStanding>): Promise<void> {
    const { person, admin, merged } = event.message;
    const theirs = { creatorId: In([person, ...merged.map(({ id }) => id)]) };
    return this.inbox.apply(event, (tx) =>
      tx.update(EnrolmentTokenEntity, theirs, {
        creatorId: person,
        ...(!admin && { revoked: true }),
      }),
    );
  }
}
