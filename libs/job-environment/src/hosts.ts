import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** An entry of a list of hosts. It has either a name or a range, and without a port it means all. */
export interface HostEntry {
  /** In lower case. A leading "*." stands for every name below the rest. */
  name?: string;
  range?: [Address, number];
  port?: number;
}

const ENTRY = /^(?:\[(?<bracketed>[^\]]+)\]|(?<plain>[^:]+))(?::(?<port>\d{1,5}))?$/;
const NAME = /^(?=.{1,253}$)(\*\.)?([a-z\d_-]{1,63}\.)*[a-z_][a-z\d_-]{0,62}$/;

/** Addresses that lead to the runner itself, to its network, or to a cloud's metadata service. */
const PRIVATE_RANGES = [
  ...['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/3'],
  ...['10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16', '198.18.0.0/15'],
  // Oracle Cloud and Azure serve their machines at these.
  ...['192.0.0.0/24', '168.63.129.16/32'],
  ...['::/96', '64:ff9b:1::/48', 'fc00::/7', 'fe80::/9', 'ff00::/8'],
].map((range) => ipaddr.parseCIDR(range));

/** NAT64 and 6to4 addresses carry an IPv4 address, which begins at this byte. */
const EMBEDDING = [
  { range: ipaddr.parseCIDR('64:ff9b::/96'), at: 12 },
  { range: ipaddr.parseCIDR('2002::/16'), at: 2 },
];

/** A host as entries spell it: in lower case, with neither brackets nor a final dot. */
export const bareHost = (host: string) => host.toLowerCase().replace(/^\[|\]$|\.$/g, '');

/** Returns nothing for a name. An IPv4 address that is written as IPv6 comes back as IPv4. */
function addressOf(host: string): Address | undefined {
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(host) || ipaddr.IPv6.isValid(host);
  return isAddress ? ipaddr.process(host) : undefined;
}

const isIn = (address: Address, [start, bits]: [Address, number]) =>
  address.kind() === start.kind() && address.match(start, bits);

function rangeOf(host: string): HostEntry['range'] {
  const [first = '', bits, ...rest] = host.split('/');
  const address = addressOf(first);
  if (!address || rest.length > 0) return undefined;
  const longest = address.toByteArray().length * 8;
  if (bits === undefined) return [address, longest];
  return /^\d+$/.test(bits) && Number(bits) <= longest ? [address, Number(bits)] : undefined;
}

/** Reads `HOST[:PORT]`, where an IPv6 address needs brackets before a port. Returns nothing for other text. */
export function parseHostEntry(text: string): HostEntry | undefined {
  const written = text.trim();
  const { bracketed, plain, port: digits } = ENTRY.exec(written)?.groups ?? {};
  const port = digits === undefined ? undefined : Number(digits);
  if (port === 0 || (port ?? 0) > 65_535) return undefined;
  const host = bareHost(bracketed ?? plain ?? written);
  const range = rangeOf(host);
  if (range) return { range, port };
  return NAME.test(host) ? { name: host, port } : undefined;
}

/** Writes a host and a port as an entry. */
export function hostEntry(host: string, port?: number): string {
  if (port === undefined) return host;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Whether an entry covers a name or an address. Without `port`, any port will do. */
export function covers(entry: HostEntry, host: string, port?: number): boolean {
  if (entry.port && port !== undefined && entry.port !== port) return false;
  const address = addressOf(host);
  if (entry.name === 'localhost' && address) return address.range() === 'loopback';
  if (entry.range) {
    const meant = host === 'localhost' ? ipaddr.parse('127.0.0.1') : address;
    return meant !== undefined && isIn(meant, entry.range);
  }
  const { name = '' } = entry;
  return name.startsWith('*.') ? !address && host.endsWith(name.slice(1)) : host === name;
}

export const isAddress = (host: string) => addressOf(host) !== undefined;

export const isLoopback = (host: string) =>
  host === 'localhost' || addressOf(host)?.range() === 'loopback';

/** Whether a job reaches this address only through an entry that names it. */
export function isPrivateAddress(text: string): boolean {
  const address = addressOf(text);
  if (!address) return false;
  const { at } = EMBEDDING.find(({ range }) => isIn(address, range)) ?? {};
  const meant = at ? ipaddr.fromByteArray(address.toByteArray().slice(at, at + 4)) : address;
  return PRIVATE_RANGES.some((range) => isIn(meant, range));
}
