import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { PersonStanding } from '#contracts/gateway/v1/people';
import { Database } from '#database';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { SYSTEM } from '../reconcile/locked-card.js';

/** Hands a person what was held by those who have been merged into them. */
@Controller()
export class PersonConsumer {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
  ) {}

  /** A transaction changes one project, so this takes several. Doing it again changes nothing. */
  @Consumes(topics.personStanding)
  async onStanding(event: Snapshot<PersonStanding>): Promise<void> {
    const { merged } = event.message;
    if (merged.length === 0) return;
    const ids = merged.map(({ id }) => id);
    const projects = await this.database.manager.query<{ key: string }[]>(
      'SELECT key FROM projects WHERE NOT removing',
    );
    for (const { key } of projects) {
      await this.board.change(key, (board) => reassign(board, ids, event.message));
    }
  }
}

async function reassign(board: BoardTransaction, ids: string[], { person, name }: PersonStanding) {
  const { tx, project } = board;
  const cards = await tx.query<{ key: string }[]>(
    `SELECT key FROM cards WHERE assignee ->> 'person' = ANY ($1) AND project = $2`,
    [ids, project.key],
  );
  for (const { key } of cards) {
    const locked = await board.load(key);
    Object.assign(locked.card, { assignee: { person, name }, version: locked.card.version + 1 });
    locked.record(
      SYSTEM,
      'edited',
      `Assigned the card to ${name}, into whom its assignee was merged.`,
      {
        event: { fields: ['assignee'] },
      },
    );
    await board.reconcile(locked);
  }
  if (!ids.includes(project.creator)) return;
  project.creator = person;
  await board.saveProject();
}
