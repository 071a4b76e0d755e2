import getPort from 'get-port';
import { randomInt } from 'node:crypto';

/** Below the range from which the system picks ports for outgoing connections. */
function* candidates() {
  for (;;) yield randomInt(10_000, 32_000);
}

export async function freeAddress() {
  return `127.0.0.1:${await getPort({ host: '127.0.0.1', port: candidates() })}`;
}
