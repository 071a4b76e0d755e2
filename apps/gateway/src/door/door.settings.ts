import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { GrpcAddress } from '#contracts/gateway/v1/door';
import { isLoopback } from '#rpc';
import { type Certificate, readCertificate, Settings } from '#service';

export interface Address {
  host: string;
  port: number;
  /** The variable that sets it, for a sentence that says what to change. */
  setting: string;
}

const hostAndPort = z
  .string()
  .regex(/^([\w.-]+|\[[\da-f:.]+\]):\d+$/i, 'expected HOST:PORT')
  .transform((text) => {
    const colon = text.lastIndexOf(':');
    return {
      host: text.slice(0, colon).replace(/[[\]]/g, ''),
      port: Number(text.slice(colon + 1)),
    };
  })
  .refine(({ port }) => port >= 1 && port <= 65_535, 'expected a port from 1 to 65535');

const origin = z
  .url({ protocol: /^https?$/, error: 'expected an http or https URL' })
  .transform((text) => new URL(text))
  .refine((url) => url.href === `${url.origin}/`, 'expected no path, as in https://HOST');

/** Where the door listens, and the address by which people know it. */
@Injectable()
export class DoorSettings {
  readonly http: Address;
  readonly grpc: Address;
  readonly certificate?: Certificate;
  readonly publicUrl: URL;
  readonly publicGrpc: GrpcAddress;

  constructor(settings: Settings) {
    const address = (name: string, byDefault: string) => ({
      ...settings.read(name, hostAndPort.prefault(byDefault)),
      setting: `YARDMASTER_${name}`,
    });
    this.http = address('HTTP_LISTEN', '127.0.0.1:7400');
    this.grpc = address('GRPC_LISTEN', '127.0.0.1:7401');
    this.certificate = readCertificate(settings, 'TLS');
    const ownUrl = `${this.certificate ? 'https' : 'http'}://${reachedAt(this.http)}`;
    this.publicUrl = settings.read('PUBLIC_URL', origin.prefault(ownUrl));

    const named = settings.read('PUBLIC_GRPC_ADDRESS', hostAndPort.optional());
    const host =
      isWildcard(this.grpc.host) || (this.certificate && !isLoopback(this.grpc.host))
        ? this.publicUrl.hostname.replace(/[[\]]/g, '')
        : this.grpc.host;
    const outside = named ?? { host, port: this.grpc.port };
    const local = isLoopback(outside.host);
    // An address that the operator names is taken to be that of a proxy with TLS.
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
