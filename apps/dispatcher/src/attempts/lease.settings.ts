import { Injectable } from '@nestjs/common';
import { Refusal } from '#refusal';
import { Settings } from '#service';

@Injectable()
export class LeaseTerms {
  readonly heartbeatMs: number;
  readonly leaseMs: number;
  /** Ticks further apart are an outage. A shorter break leaves a runner time to come back. */
  readonly outageMs: number;

  constructor(settings: Settings) {
    this.heartbeatMs = settings.period('HEARTBEAT', 10_000);
    this.leaseMs = settings.period('LEASE', 60_000);
    this.outageMs = this.leaseMs / 2;
    if (this.leaseMs < 3 * this.heartbeatMs) {
      const sentence = `The setting YARDMASTER_LEASE_MS is too short; make it at least ${3 * this.heartbeatMs}, which is three heartbeats.`;
      throw new Refusal('INVALID_ARGUMENT', 'SETTING', sentence);
    }
  }
}
