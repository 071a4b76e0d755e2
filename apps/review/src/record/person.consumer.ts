import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { PersonStanding } from '#contracts/gateway/v1/people';

/** When people are merged, moves their comments, drafts and judgements to the one who remains. */
@Controller()
export class PersonConsumer {
  constructor(private readonly inbox: Inbox) {}

  @Consumes(topics.personStanding)
  async onPerson(event: Snapshot<PersonStanding>): Promise<void> {
    const { person, name, merged } = event.message;
    if (merged.length === 0) return;
    await this.inbox.apply(event, async (tx) => {
      // A request id is unique only for its author, and both may have used the same.
      await tx.query(
        `UPDATE line_comments SET author_id = $2, author = $3, create_request = id
          WHERE author_id = ANY ($1)`,
        [merged.map(({ id }) => id), person, name],
      );
      await tx.query(
        'UPDATE report_comments SET author_id = $2, author = $3 WHERE author_id = ANY ($1)',
        [merged.map(({ id }) => id), person, name],
      );
      for (const former of merged) {
        const sql = 'UPDATE judgements SET person = $1 WHERE person = $2 AND time <= $3';
        await tx.query(sql, [name, former.name, former.mergeTime]);
      }
    });
  }
}
