import { Injectable } from '@nestjs/common';
import type { Transaction } from '#database';
import type { Loop } from '#loop';
import { Loops } from '#service';

interface Wakeup {
  project: string;
  card?: string;
  commit?: string;
}

/** Asks for a project to be reconciled. The request is stored, so it survives a crash. */
@Injectable()
export class WakeupsService {
  private loop?: Loop;

  constructor(private readonly loops: Loops) {}

  /** Adds the one loop that looks for due projects. A wake-up on this replica runs it at once. */
  subscribe(...loop: Parameters<Loops['add']>): Loop {
    return (this.loop = this.loops.add(...loop));
  }

  /**
   * Call this in the transaction that records the cause: a change of the project, of one card, or
   * of one commit's checks on the forge.
   */
  async wake(tx: Transaction, { project, card, commit }: Wakeup) {
    if (commit) {
      await tx.query(
        `UPDATE changes SET revision = revision + 1 WHERE card IN
           (SELECT card FROM pull_requests WHERE project = $1 AND head = $2 AND state = 'open')`,
        [project, commit],
      );
    }
    if (card) await tx.query('UPDATE changes SET revision = revision + 1 WHERE card = $1', [card]);
    await tx.query('UPDATE repositories SET woken = true WHERE project = $1', [project]);
    tx.afterCommit(() => this.loop?.wake());
  }
}
