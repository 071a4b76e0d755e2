import { Injectable } from '@nestjs/common';
import { createHash } from 'node:crypto';
import { WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { type CallerOf, Signer } from '#identity';
import { Refusal } from '#refusal';
import { Peers } from '#service';

interface Review {
  card: string;
  /** The drafts' ids. */
  drafts: string[];
  /** The card comment that lists them. */
  text: string;
}

/**
 * Rejects a card's work with a person's drafts. Call it in the transaction that has locked the
 * drafts and marks them as sent: a refusal then keeps them, and a second click finds none.
 */
@Injectable()
export class ChangeRequestsService {
  constructor(
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  async send(person: CallerOf<'person' | 'key'>, { card, drafts, text }: Review): Promise<void> {
    if (drafts.length === 0) {
      const sentence = `You have no draft on ${card}; write a comment first, then send it.`;
      throw new Refusal('FAILED_PRECONDITION', 'NO_DRAFT', sentence);
    }
    // Idempotency: a retry after a crash between the board's commit and ours has the same id.
    const requestId = createHash('sha256')
      .update(JSON.stringify([drafts.toSorted(), text]))
      .digest('hex');
    await this.peers
      .client(WorkServiceDefinition)
      .requestChanges({ card, text, requestId }, { token: await this.signer.sign(person) });
  }
}
