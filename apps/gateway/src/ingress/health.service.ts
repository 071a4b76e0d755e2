import { Injectable } from '@nestjs/common';
import type { RequestHandler } from 'express';
import { HealthImplementation } from 'grpc-health-check';
import { Loops } from '#service';
import { whyUnready } from '#telemetry';
import { GatewaySettings } from '../settings.js';

/** The name by which gRPC's health protocol means the whole server. */
const SERVER = '';

/**
 * Reports whether this gateway is ready. Anyone may ask, so the answer is the cached result of the
 * last check, which puts no load on Postgres or NATS, and it never includes the cause.
 */
@Injectable()
export class HealthService {
  readonly grpc = new HealthImplementation({ [SERVER]: 'NOT_SERVING' });
  private status: 'SERVING' | 'NOT_SERVING' = 'NOT_SERVING';

  constructor(loops: Loops, settings: GatewaySettings) {
    loops.add(() => this.check(), {
      periodMs: settings.HEALTH_CHECK_MS,
      failure: 'The health of the gateway could not be found out',
    });
  }

  readonly route: RequestHandler = (_request, response) => {
    const { status } = this;
    response.status(status === 'SERVING' ? 200 : 503);
    response.set('cache-control', 'no-store').json({ status });
  };

  private async check(): Promise<void> {
    const status = (await whyUnready()).length === 0 ? 'SERVING' : 'NOT_SERVING';
    if (status !== this.status) this.grpc.setStatus(SERVER, (this.status = status));
  }
}
