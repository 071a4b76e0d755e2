import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Shipment } from '#contracts/release/v1/shipment';
import { BoardService } from '../reconcile/board.service.js';
import { SYSTEM } from '../reconcile/locked-card.js';
import { shipmentFactsOf } from '../storage/facts.js';

/** Takes in what the release service knows of a merged card's release. */
@Controller()
export class ShipmentConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly board: BoardService,
  ) {}

  @Consumes(topics.shipment)
  onShipment(event: Snapshot<Shipment>): Promise<void> {
    const shipment = event.message;
    return this.inbox.apply(event, (tx) =>
      this.board.changeIn(tx, shipment.project, async (board) => {
        const locked = await board.load(shipment.card);
        const { card, situation } = locked;
        const { state, version, branch, evidence } = shipment;
        if (card.shipment?.branch !== branch || card.shipment.state !== state) {
          if (state === 'released') {
            locked.record(SYSTEM, 'action', `Released in ${version}.`, {
              event: { type: 'card.released', release: version },
            });
          }
          if (state === 'reverted') {
            locked.record(
              SYSTEM,
              'comment',
              `The release ${version} was bad, and has been reverted.\n\n${evidence}`,
              { event: { type: 'card.reverted', release: version } },
            );
          }
        }
        card.shipment = shipment;
        situation.facts.shipment = shipmentFactsOf(shipment);
        await board.reconcile(locked);
      }),
    );
  }
}
