import { Controller } from '@nestjs/common';
import { In } from 'typeorm';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { PersonStanding } from '#contracts/gateway/v1/people';
import { EnrolmentTokenRow } from './enrolment-token.entity.js';

@Controller()
export class PersonConsumer {
  constructor(private readonly inbox: Inbox) {}

  /** Or a former admin could enrol a machine of their own, and be handed jobs with their secrets. */
  @Consumes(topics.personStanding)
  onStanding(event: Snapshot<PersonStanding>): Promise<void> {
    const { person, admin, merged } = event.message;
    const theirs = { creatorId: In([person, ...merged.map(({ id }) => id)]) };
    return this.inbox.apply(event, (tx) =>
      tx.update(EnrolmentTokenRow, theirs, { creatorId: person, ...(!admin && { revoked: true }) }),
    );
  }
}
