import getPort from 'get-port';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';

/** These ports lie below the range from which the system picks ports for outgoing connections. */
function* candidates() {
  for (;;) yield randomInt(10_000, 32_000);
}

export const freePort = () => getPort({ host: '127.0.0.1', port: candidates() });
export const freeAddress = async () => `127.0.0.1:${await freePort()}`;

/** The variables with which a runner reaches npm's registry the way that this machine does. */
export function registryAccess(): NodeJS.ProcessEnv {
  const needed = /^(npm_config_registry|node_extra_ca_certs|ssl_cert_file|(https?|no)_proxy)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name)));
}

/** Starts a server on a loopback port that the system picks, and returns that port. */
export async function listenOnLoopback(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
