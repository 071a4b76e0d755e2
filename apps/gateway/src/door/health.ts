import { Injectable } from '@nestjs/common';
import type { RequestHandler } from 'express';
import { HealthImplementation } from 'grpc-health-check';
import { Loops } from '#service';
import { whyUnready } from '#telemetry';
import { GatewaySettings } from '../settings.js';

/** The name by which gRPC's health protocol means the whole server. */
const SERVER = '';

/**
 * Whether this gateway can take calls. Anyone may ask, so they get the latest finding, which costs
 * Postgres and NATS nothing, and never its cause.
 */
@Injectable()
export class Health {
  readonly grpc = new HealthImplementation({ [SERVER]: 'NOT_SERVING' });
  private status: 'SERVING' | 'NOT_SERVING' = 'NOT_SERVING';

  constructor(loops: Loops, settings: GatewaySettings) {
    loops.add(() => this.examine(), {
      periodMs: settings.HEALTH_CHECK_MS,
      failure: 'The health of the gateway could not be found out',
    });
  }

  readonly route: RequestHandler = (_request, response) => {
    const { status } = this;
    response.status(status === 'SERVING' ? 200 : 503);
    response.set('cache-control', 'no-store').json({ status });
  };

  private async examine(): Promise<void> {
    const status = (await whyUnready()).length === 0 ? 'SERVING' : 'NOT_SERVING';
    if (status !== this.status) this.grpc.setStatus(SERVER, (this.status = status));
  }
}
