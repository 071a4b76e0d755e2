import { type ChannelOptions, logVerbosity, setLogVerbosity } from '@grpc/grpc-js';
import { credentialsOf, proxyFor } from '#company-proxy';
import { Refusal } from '#refusal';
import type { Trust } from './tls.js';

/** A channel's way through a company's proxy. */
export interface Tunnel {
  /** The proxy's `HOST:PORT`, which the channel dials in place of the server's. */
  proxy: string;
  options: ChannelOptions;
}

/**
 * gRPC's own support reads only the variables in lower case, and would send calls to loopback to
 * the proxy. These are the options that it sets.
 */
export function tunnelTo(address: string, { insecure }: Trust): Tunnel | undefined {
  const server = URL.parse(`${insecure ? 'http' : 'https'}://${address}`);
  const proxy = server && proxyFor(server);
  if (!proxy) return undefined;
  const { protocol, hostname, port } = new URL(proxy);
  if (protocol !== 'http:') {
    const sentence = `Calls to ${address} can only go through a proxy whose address begins with http://; name such a proxy, or add ${server.hostname} to NO_PROXY.`;
    throw new Refusal('INVALID_ARGUMENT', 'PROXY', sentence);
  }
  // gRPC would print a line for each attempt that the proxy refuses.
  if (!process.env.GRPC_VERBOSITY) setLogVerbosity(logVerbosity.NONE);
  const credentials = credentialsOf(proxy);
  return {
    proxy: `${hostname}:${port || 80}`,
    options: {
      'grpc.default_authority': address,
      'grpc.http_connect_target': `dns:${address}`,
      ...(credentials && { 'grpc.http_connect_creds': credentials }),
    },
  };
}
