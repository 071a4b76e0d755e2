import { Injectable } from '@nestjs/common';
import { Inbox, type Snapshot } from '#bus';
import type { Transaction } from '#database';
import { lockAgainstRemoval } from './project-locks.js';

/** Applies events as the inbox does, but skips those about a project that has been removed. */
@Injectable()
export class ProjectInbox {
  constructor(private readonly inbox: Inbox) {}

  apply(event: Snapshot, project: string, work: (tx: Transaction) => Promise<unknown>) {
    return this.inbox.apply(
      event,
      async (tx) => (await lockAgainstRemoval(tx, project)) && work(tx),
    );
  }
}
