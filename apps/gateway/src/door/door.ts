import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Peers, Shutdown } from '#service';
import { readApi } from './api.js';
import { DoorSettings } from './door.settings.js';
import { Forwarder } from './forwarder.js';
import { grpcListener } from './grpc.listener.js';
import { httpListener } from './http.listener.js';
import type { Listener } from './listener.js';
import { StandardServices } from './standard.services.js';

/** The installation's two public ports. */
@Injectable()
export class Door implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly http: Listener;
  private readonly grpc: Listener;

  constructor(
    private readonly settings: DoorSettings,
    private readonly shutdown: Shutdown,
    forwarder: Forwarder,
    peers: Peers,
    standard: StandardServices,
  ) {
    const api = readApi();
    this.http = httpListener(api, forwarder, peers, standard.health, settings);
    this.grpc = grpcListener(api, forwarder, standard, settings.certificate);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.http.open(this.settings.http);
    await this.grpc.open(this.settings.grpc);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.http.close(this.shutdown), this.grpc.close(this.shutdown)]);
  }
}
