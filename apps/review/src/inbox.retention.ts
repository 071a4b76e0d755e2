import { Injectable } from '@nestjs/common';
import { topics } from '#bus';
import { Retention } from '#service';

/** These events only ever overwrite one row with what it holds, so a late repeat does no harm. */
@Injectable()
export class InboxRetention {
  constructor(retention: Retention) {
    const forget = (topic: string, oldIds: string) =>
      retention.deletes('inbox', `topic = $1 AND key IN (${oldIds})`, () => [
        topic,
        retention.events.cutOff(),
      ]);
    forget(topics.round.name, 'SELECT id FROM rounds WHERE end_time < $2');
    forget(topics.judgement.name, 'SELECT id FROM judgements WHERE time < $2');
  }
}
