import { listCovers, normalHostEntry, reachesInward } from './host-entries.js';

/** What a job tried to reach: the entry that would allow it, and the name that led there. */
export interface RefusedHost {
  entry: string;
  name?: string;
}

/** The part of a project's environment that says which hosts its jobs reach. */
export interface HostSettings {
  allowedHosts: string[];
  deniedHosts: string[];
  openInternet: boolean;
  registries: Record<string, string>;
}

/** A job chooses what it asks for, and one click must not allow it a wildcard or a range. */
const singleHost = (text = '') => (/[*/]/.test(text) ? undefined : normalHostEntry(text));

/** Each host once, in its normal form and in the place of its first refusal. */
export function distinctHosts(refused: RefusedHost[]): RefusedHost[] {
  const hosts = new Map<string, RefusedHost>();
  for (const given of refused) {
    const entry = singleHost(given.entry);
    if (entry && !hosts.has(entry)) hosts.set(entry, { entry, name: singleHost(given.name) });
  }
  return [...hosts.values()];
}

/** What the project's owners have decided about a host, if anything. */
export function decisionOn(
  { entry, name = '' }: RefusedHost,
  { allowedHosts, deniedHosts, openInternet, registries }: HostSettings,
): 'allowed' | 'denied' | undefined {
  if (listCovers(deniedHosts, entry) || listCovers(deniedHosts, name)) return 'denied';
  const isRegistry = Object.values(registries).some((url) => normalHostEntry(url) === entry);
  const isOpen = openInternet && !name && !reachesInward(entry);
  return isRegistry || isOpen || listCovers(allowedHosts, entry) ? 'allowed' : undefined;
}

/** The refused hosts that are still neither allowed nor denied. */
export function undecidedHosts(refused: RefusedHost[], settings: HostSettings): RefusedHost[] {
  return distinctHosts(refused).filter((host) => !decisionOn(host, settings));
}

export const hostLabel = ({ entry, name }: RefusedHost) => (name ? `${entry} (${name})` : entry);
