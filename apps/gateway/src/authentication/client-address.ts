import { type BlockList, isIP, isIPv6 } from 'node:net';
import { familyOf } from '../setting-formats.js';

/** Where a call came from: the connection's remote address, and its X-Forwarded-For header. */
export interface Source {
  address?: string;
  forwardedFor?: string;
}

/** Returns the nearest hop that is not a trusted proxy. The client can forge all earlier hops. */
export function clientOf({ address = '', forwardedFor = '' }: Source, proxies: BlockList): string {
  const hops = forwardedFor.split(',');
  let client = address;
  while (proxies.check(client, familyOf(client))) {
    const before = withoutPort(hops.pop()?.trim() ?? '');
    if (!isIP(before)) break;
    client = before;
  }
  return networkOf(client.replace(/^::ffff:(?=\d+\.)/i, ''));
}

function withoutPort(hop: string): string {
  return isIP(hop) ? hop : hop.replace(/:\d+$/, '').replace(/[[\]]/g, '');
}

/** Reduces an IPv6 address to its /64, because one client can use any address in it. */
function networkOf(address: string): string {
  if (!isIPv6(address)) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.match(/[^:]+/g) ?? []);
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  const groups = [...head, ...zeros, ...tail].slice(0, 4);
  return groups.map((group) => parseInt(group, 16).toString(16)).join(':');
}
