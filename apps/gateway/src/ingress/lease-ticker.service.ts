import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { Refusal } from '#refusal';
import { Loops, Peers } from '#service';
import { GatewaySettings } from '../settings.js';

/** Advances the leases' clock. It stops while the gateway is down, so no runner loses its job. */
@Injectable()
export class LeaseTicker {
  constructor(peers: Peers, settings: GatewaySettings, loops: Loops) {
    const queue = peers.client(QueueServiceDefinition);
    const fleet = peers.client(FleetServiceDefinition);
    let justStarted = true;
    const tick = async (signal: AbortSignal) => {
      // Skip the first tick: dialling a service that is still starting makes real calls fail too.
      if (justStarted) return void (justStarted = false);
      try {
        // Runners cannot connect while the fleet service is down, so check it first.
        await fleet.verifyRunner({}, { signal }).catch((error: Refusal) => {
          if (error.reason !== 'UNKNOWN_RUNNER') throw error;
        });
        await queue.tickLeases({}, { signal });
      } catch (error) {
        // A tick is skipped on purpose while either service is down, which pauses the leases.
        if (!(error instanceof Refusal && error.retryable)) throw error;
      }
    };
    loops.add(tick, {
      periodMs: settings.HEARTBEAT_MS,
      failure: 'A tick of the leases was refused',
    });
  }
}
