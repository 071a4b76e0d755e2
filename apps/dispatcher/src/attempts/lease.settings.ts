import { Injectable } from '@nestjs/common';
import { Refusal } from '#refusal';
import { DispatcherSettings } from '../settings.js';

@Injectable()
export class LeaseTerms {
  readonly heartbeatMs: number;
  readonly leaseMs: number;
  /** Ticks further apart are an outage. A shorter break leaves a runner time to come back. */
  readonly outageMs: number;

  constructor(settings: DispatcherSettings) {
    this.heartbeatMs = settings.HEARTBEAT_MS;
    this.leaseMs = settings.LEASE_MS;
    this.outageMs = this.leaseMs / 2;
    if (this.leaseMs < 3 * this.heartbeatMs) {
      const sentence = `The setting YARDMASTER_LEASE_MS is too short; make it at least ${3 * this.heartbeatMs}, which is three heartbeats.`;
      throw new Refusal('INVALID_ARGUMENT', 'SETTING', sentence);
    }
  }
}
