import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Round } from '#contracts/board/v1/card';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import { Database } from '#database';
import { type CallerOf, Signer } from '#identity';
import { Refusal } from '#refusal';
import { Peers } from '#service';

export function noReport(card: string): Refusal {
  const sentence = `${card} has no report; the round that works on an analysis attaches one.`;
  return new Refusal('NOT_FOUND', 'NO_REPORT', sentence);
}

/** Guards changes to a card's report and its comments, with a lock and a check of the round. */
@Injectable()
export class ReportsService {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  withLock<T>(card: string, work: (tx: EntityManager) => Promise<T>): Promise<T> {
    return this.database.transaction(async (tx) => {
      await tx.lock(`report ${card}`);
      return work(tx);
    });
  }

  withReadLock<T>(card: string, read: (tx: EntityManager) => Promise<T>): Promise<T> {
    return this.database.transaction(async (tx) => {
      await tx.lockShared(`report ${card}`);
      return read(tx);
    });
  }

  /** Runs `work` only for the round that writes an analysis. The board refuses an ended round. */
  asAuthor<T>(
    caller: CallerOf<'round'>,
    work: (tx: EntityManager, round: Round) => Promise<T>,
  ): Promise<T> {
    return this.withLock(caller.card, async (tx) => {
      const { round, cardType } = await this.peers
        .client(RoundServiceDefinition)
        .getCharge({}, { token: await this.signer.sign(caller) });
      if (cardType !== 'analysis') {
        const sentence = `Only an analysis has a report, and ${caller.card} is none; put your result in your summary.`;
        throw new Refusal('FAILED_PRECONDITION', 'NOT_AN_ANALYSIS', sentence);
      }
      if (!round || round.kind === 'review' || round.cause === 'filing') {
        const sentence =
          'This round may read the report and not change it; say what is amiss in your summary.';
        throw new Refusal('PERMISSION_DENIED', 'NOT_THE_AUTHOR', sentence);
      }
      return work(tx, round);
    });
  }
}
