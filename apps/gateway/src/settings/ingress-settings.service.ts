import { Injectable } from '@nestjs/common';
import type { GrpcAddress } from '#contracts/gateway/v1/door';
import { isLoopback } from '#rpc';
import { type Certificate, certificateOf } from '#settings';
import { GatewaySettings } from '../settings.js';

export interface Address {
  host: string;
  port: number;
  /** The environment variable that sets the address, for error messages. */
  setting: string;
}

/** The addresses that the gateway listens on, and the public ones that clients use. */
@Injectable()
export class IngressSettings {
  readonly http: Address;
  readonly grpc: Address;
  readonly certificate?: Certificate;
  readonly publicUrl: URL;
  readonly publicGrpc: GrpcAddress;

  constructor(settings: GatewaySettings) {
    this.http = { ...settings.HTTP_LISTEN, setting: 'YARDMASTER_HTTP_LISTEN' };
    this.grpc = { ...settings.GRPC_LISTEN, setting: 'YARDMASTER_GRPC_LISTEN' };
    this.certificate = certificateOf('TLS', settings.TLS_CERT, settings.TLS_KEY);
    const ownUrl = `${this.certificate ? 'https' : 'http'}://${reachedAt(this.http)}`;
    this.publicUrl = settings.PUBLIC_URL ?? new URL(ownUrl);

    const named = settings.PUBLIC_GRPC_ADDRESS;
    const host =
      isWildcard(this.grpc.host) || (this.certificate && !isLoopback(this.grpc.host))
        ? this.publicUrl.hostname.replace(/[[\]]/g, '')
        : this.grpc.host;
    const outside = named ?? { host, port: this.grpc.port };
    const local = isLoopback(outside.host);
    // An address that the operator sets is assumed to be that of a proxy with TLS.
    const insecure = !local && !named && !this.certificate;
    this.publicGrpc = { address: reachedAt(outside), local, insecure };
  }

  /** The code goes in the fragment, which a browser sends to no server. */
  link(page: 'sign-in' | 'invite', code: string): string {
    return `${this.publicUrl.origin}/${page}#${code}`;
  }
}

const isWildcard = (host: string) => host === '0.0.0.0' || host === '::';

function reachedAt({ host, port }: Omit<Address, 'setting'>): string {
  if (isWildcard(host)) return `127.0.0.1:${port}`;
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}
