import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Peers, Shutdown } from '#service';
import { GatewaySettings } from '../settings.js';
import { readApi } from './api.js';
import { Forwarder } from './forwarder.service.js';
import { grpcListener } from './grpc-listener.js';
import { httpListener } from './http-listener.js';
import type { Listener } from './listener.js';
import { StandardGrpcService } from './standard-grpc.service.js';

/** Opens and closes the installation's two public ports, HTTP and gRPC. */
@Injectable()
export class IngressService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly http: Listener;
  private readonly grpc: Listener;

  constructor(
    private readonly settings: GatewaySettings,
    private readonly shutdown: Shutdown,
    forwarder: Forwarder,
    peers: Peers,
    standard: StandardGrpcService,
  ) {
    const api = readApi();
    this.http = httpListener(api, forwarder, peers, standard.health, settings);
    this.grpc = grpcListener(api, forwarder, standard, settings.certificate);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.http.open({ ...this.settings.HTTP_LISTEN, setting: 'YARDMASTER_HTTP_LISTEN' });
    await this.grpc.open({ ...this.settings.GRPC_LISTEN, setting: 'YARDMASTER_GRPC_LISTEN' });
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.http.close(this.shutdown), this.grpc.close(this.shutdown)]);
  }
}
