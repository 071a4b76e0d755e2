import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { Refusal } from '#refusal';
import { Loops, Peers } from '#service';
import { GatewaySettings } from '../settings.js';

/** Leases run out only while this ticks, so a door that is shut costs no runner its job. */
@Injectable()
export class LeaseTicker {
  constructor(peers: Peers, settings: GatewaySettings, loops: Loops) {
    const queue = peers.client(QueueServiceDefinition);
    const fleet = peers.client(FleetServiceDefinition);
    let justStarted = true;
    const tick = async (signal: AbortSignal) => {
      // Dialling a service that is still starting would have the first real calls to it fail too.
      if (justStarted) return void (justStarted = false);
      try {
        // No runner gets in unless the fleet service can judge its credential.
        await fleet.verifyRunner({}, { signal }).catch((error: Refusal) => {
          if (error.reason !== 'UNKNOWN_RUNNER') throw error;
        });
        await queue.tickLeases({}, { signal });
      } catch (error) {
        // While either is away, the missing ticks are what stops the leases' clock.
        if (!(error instanceof Refusal && error.retryable)) throw error;
      }
    };
    loops.add(tick, {
      periodMs: settings.HEARTBEAT_MS,
      failure: 'A tick of the leases was refused',
    });
  }
}
