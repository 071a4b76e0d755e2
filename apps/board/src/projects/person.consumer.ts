import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { PersonStanding } from '#contracts/gateway/v1/people';
import { Database } from '#database';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { SYSTEM } from '../reconcile/locked-card.js';
import { activeProjects, selectKeys } from '../storage/relatives.js';

/** When people are merged, gives their cards and projects to the person who remains. */
@Controller()
export class PersonConsumer {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
  ) {}

  /** Each project takes its own transaction. The work is idempotent, so a repeat is harmless. */
  @Consumes(topics.personStanding)
  async onStanding(event: Snapshot<PersonStanding>): Promise<void> {
    const { merged } = event.message;
    if (merged.length === 0) return;
    const ids = merged.map(({ id }) => id);
    for (const key of await activeProjects(this.database.manager)) {
      await this.board.change(key, (board) => reassign(board, ids, event.message));
    }
  }
}

async function reassign(board: BoardTransaction, ids: string[], { person, name }: PersonStanding) {
  const { tx, project } = board;
  const assigned = `SELECT key FROM cards WHERE assignee ->> 'person' = ANY ($1) AND project = $2`;
  for (const key of await selectKeys(tx, assigned, [ids, project.key])) {
    const locked = await board.load(key);
    Object.assign(locked.card, { assignee: { person, name }, version: locked.card.version + 1 });
    const text = `Assigned the card to ${name}, into whom its assignee was merged.`;
    locked.record(SYSTEM, 'edited', text, { event: { fields: ['assignee'] } });
    await board.reconcile(locked);
  }
  if (!ids.includes(project.creator)) return;
  project.creator = person;
  await board.saveProject();
}
