import ipaddr from 'ipaddr.js';
import { covers, type HostEntry, hostEntry, isPrivateAddress, parseHostEntry } from './hosts.js';

const DEFAULT_PORTS: Partial<Record<string, number>> = { 'http:': 80, 'https:': 443 };

/** An entry's name, or the first address of its range. */
function hostOf({ name = '', range }: HostEntry): string {
  if (!range) return name;
  const [address, bits] = range;
  const family = address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
  const mask = family.subnetMaskFromPrefixLength(bits).toByteArray();
  const bytes = address.toByteArray().map((byte, at) => byte & (mask[at] ?? 0));
  return ipaddr.fromByteArray(bytes).toString();
}

const isRange = ({ range }: HostEntry) => !!range && range[1] < range[0].toByteArray().length * 8;

/** Reads a URL's host. One on loopback or a private address keeps its port, to open no more than that. */
function entryOfUrl(text: string): HostEntry | undefined {
  if (!URL.canParse(text)) return undefined;
  const { host, protocol } = new URL(text);
  const entry = parseHostEntry(host);
  return entry && reachOf(entry)
    ? { ...entry, port: entry.port ?? DEFAULT_PORTS[protocol] }
    : entry;
}

/** The URL parser knows a name's ASCII form. The port is kept from it, since it drops a default one. */
function entryOfForeignName(text: string): HostEntry | undefined {
  const [, name = '', port = ''] = /^([^:]*)(.*)$/.exec(text) ?? [];
  const url = `http://${name}`;
  return URL.canParse(url) ? parseHostEntry(new URL(url).hostname + port) : undefined;
}

/**
 * Spells an entry in the one way in which it is stored. A URL is reduced to its host, and a name
 * in another script to its ASCII form. Returns nothing for text that is no entry.
 */
export function normalHostEntry(given: string): string | undefined {
  const text = given.trim();
  const isForeignName = /^[\p{L}\p{M}\d.:*_-]+$/u.test(text) && /\P{ASCII}/u.test(text);
  const entry = text.includes('://')
    ? entryOfUrl(text)
    : isForeignName
      ? entryOfForeignName(text)
      : parseHostEntry(text);
  if (!entry) return undefined;
  return hostEntry(hostOf(entry) + (isRange(entry) ? `/${entry.range?.[1]}` : ''), entry.port);
}

/** Whether a list covers all that an entry names. */
export function listCovers(list: string[], text: string): boolean {
  const entry = parseHostEntry(text);
  if (!entry) return false;
  return list
    .flatMap((each) => parseHostEntry(each) ?? [])
    .filter(({ port }) => !port || port === entry.port)
    .filter(({ range }) => !isRange(entry) || (range?.[1] ?? Infinity) <= (entry.range?.[1] ?? 0))
    .some((listed) => covers(listed, hostOf(entry)));
}

type Reach = 'loopback' | 'metadata' | 'private';

/** One address of each kind, by which a wide range is recognised. */
const LANDMARKS: [Reach, string[]][] = [
  ['metadata', ['169.254.169.254', '169.254.170.2', '168.63.129.16', '100.100.100.200']],
  ['metadata', ['192.0.0.192', 'fd00:ec2::254']],
  ['loopback', ['127.0.0.1', '::1']],
  ['private', ['10.0.0.1', '100.64.0.1', '172.16.0.1', '192.168.0.1', 'fd00::1']],
];

function reachOf(entry: HostEntry): Reach | undefined {
  const host = hostOf(entry);
  const [reach] = LANDMARKS.find(([, hosts]) => hosts.some((each) => covers(entry, each))) ?? [];
  if (reach || !entry.range) return reach;
  if (entry.range[0].range() === 'loopback') return 'loopback';
  return isPrivateAddress(host) ? 'private' : undefined;
}

/** Whether an entry names the runner's own machine or network, which the open internet leaves closed. */
export function reachesInward(text: string): boolean {
  const entry = parseHostEntry(text);
  return entry !== undefined && reachOf(entry) !== undefined;
}

/** Says what allowing an entry opens, if that is more than a host on the public internet. */
export function hostWarning(text: string): string | undefined {
  const entry = parseHostEntry(text);
  const reach = entry && reachOf(entry);
  if (!reach) return undefined;
  const ports = entry.port ? `port ${entry.port}` : 'every port';
  const place = isRange(entry) ? 'these addresses' : 'this address';
  const opened = {
    loopback: `${ports} of each runner's own machine, where programs often ask for no password`,
    metadata: "a cloud's metadata service, which hands out the credentials of the runner's machine",
    private: `${ports} of ${place} in each runner's private network, behind its firewall`,
  };
  return `Allowing ${text} lets every agent and command of the project reach ${opened[reach]}.`;
}
