import { Injectable } from '@nestjs/common';
import { Inbox, type Snapshot } from '#bus';
import type { Transaction } from '#database';

const HOLD = 'SELECT FROM repositories WHERE project = $1 FOR KEY SHARE';

/** Whether the project is there. If so, it cannot be removed before the transaction has ended. */
export async function holdProject(tx: Transaction, project: string): Promise<boolean> {
  return (await tx.query<unknown[]>(HOLD, [project])).length > 0;
}

/** Applies events as the inbox does, but passes over those about a project that has been removed. */
@Injectable()
export class ProjectInbox {
  constructor(private readonly inbox: Inbox) {}

  apply(event: Snapshot, project: string, work: (tx: Transaction) => Promise<unknown>) {
    return this.inbox.apply(event, async (tx) => (await holdProject(tx, project)) && work(tx));
  }
}
