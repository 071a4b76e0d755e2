import { has } from './columns.js';
import { columnHere, type ShipmentFacts, type Situation } from './situation.js';

/** Where a done card's merged work stands on its way to production. */
export function shipmentOf(situation: Situation): ShipmentFacts | undefined {
  const { card, facts } = situation;
  const current = facts.shipment?.branch === card.state.branch;
  return current && has(columnHere(situation), 'done') ? facts.shipment : undefined;
}

/** The agent that is to judge a release, on the one card of it that has been chosen for that. */
export function releaseJudgeOf(situation: Situation): string | undefined {
  const asked = shipmentOf(situation)?.needs === 'agent';
  return asked ? situation.workflow.releaseJudge : undefined;
}
