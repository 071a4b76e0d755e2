import { type BlockList, isIP, isIPv6 } from 'node:net';
import { familyOf } from '../setting-formats.js';

/** Where a call came from: the other end of its connection, and what that says of those before it. */
export interface Source {
  address?: string;
  forwardedFor?: string;
}

/** The nearest hop that is not a trusted proxy. Whatever stands before that, the client wrote. */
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

/** One IPv6 client has a whole /64 to choose its addresses from. */
function networkOf(address: string): string {
  if (!isIPv6(address)) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.match(/[^:]+/g) ?? []);
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  const groups = [...head, ...zeros, ...tail].slice(0, 4);
  return groups.map((group) => parseInt(group, 16).toString(16)).join(':');
}
