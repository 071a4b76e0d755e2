import type { Delivery, Release, ReleaseCard } from '#contracts/release/v1/release';
import { Shipment } from '#contracts/release/v1/shipment';
import { deliveryOf, isOver } from './release-state.js';
import { evidenceOf } from './release-text.js';

export function shipmentOf(release: Release, card: ReleaseCard): Shipment {
  const { project, version, state, message, cards } = release;
  const needs = card === cards.at(-1) ? needOf(release) : undefined;
  return {
    project,
    card: card.card,
    branch: card.branch,
    version,
    state: isOver(release) ? state : isDeployPending(release) ? 'deploying' : 'waiting',
    message,
    needs,
    evidence: needs === 'agent' || state === 'reverted' ? evidenceOf(release, card) : '',
    reworkCommit: card.reworkCommit,
  };
}

/** Returns the shipment of a merged card that is in no release yet. */
export function waitingShipment(
  merged: Pick<Shipment, 'project' | 'card' | 'branch'>,
  { cadence }: Delivery,
): Shipment {
  const message =
    cadence === 'batch'
      ? 'It has merged, and waits for an approver to cut the next release under Releases.'
      : 'It has merged, and joins the next release once the one in flight is over; see Releases.';
  return Shipment.create({ ...merged, state: 'waiting', message });
}

const isDeployPending = ({ state, verdict }: Release) =>
  !verdict && (state === 'deploying' || state === 'unsettled');

function needOf(release: Release): string | undefined {
  const { state, problem } = release;
  if (state === 'judging') return deliveryOf(release).judge;
  return state === 'unsettled' || (state === 'reverting' && problem) ? 'person' : undefined;
}
