import { Controller } from '@nestjs/common';
import { Consumes, type Snapshot, topics } from '#bus';
import type { PersonStanding } from '#contracts/gateway/v1/people';
import { Database } from '#database';
import type { BoardTransaction } from '../deciding/board-transaction.js';
import { BoardService } from '../deciding/board.service.js';
import { SYSTEM } from '../deciding/open-card.js';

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
    const standing = event.message;
    if (standing.merged.length === 0) return;
    const ids = standing.merged.map(({ id }) => id);
    const projects = await this.database.manager.query<{ key: string }[]>(
      'SELECT key FROM projects WHERE NOT removing',
    );
    for (const { key } of projects) {
      await this.board.change(key, (board) => handOver(board, ids, standing));
    }
  }
}

async function handOver(board: BoardTransaction, ids: string[], { person, name }: PersonStanding) {
  const { tx, project } = board;
  const cards = await tx.query<{ key: string }[]>(
    `SELECT key FROM cards WHERE assignee ->> 'person' = ANY ($1) AND project = $2`,
    [ids, project.key],
  );
  for (const { key } of cards) {
    const open = await board.open(key);
    Object.assign(open.card, { assignee: { person, name }, version: open.card.version + 1 });
    open.record(
      SYSTEM,
      'edited',
      `Assigned the card to ${name}, into whom its assignee was merged.`,
      {
        event: { fields: ['assignee'] },
      },
    );
    await board.settle(open);
  }
  if (!ids.includes(project.creator)) return;
  project.creator = person;
  await board.saveProject();
}
