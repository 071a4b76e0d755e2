import type { PullRequest } from '#contracts/release/v1/pull_request';
import type { Shipment } from '#contracts/release/v1/shipment';
import type { PullRequestFacts, ShipmentFacts } from '#workflow';

export function pullRequestFactsOf(pullRequest: PullRequest | null): PullRequestFacts | undefined {
  if (!pullRequest) return undefined;
  return {
    ...pullRequest,
    state: pullRequest.state as PullRequestFacts['state'],
    checks: pullRequest.checksState as PullRequestFacts['checks'],
    conflict: pullRequest.conflicts.length > 0,
  };
}

export function shipmentFactsOf(shipment: Shipment | null): ShipmentFacts | undefined {
  return (shipment as ShipmentFacts | null) ?? undefined;
}
