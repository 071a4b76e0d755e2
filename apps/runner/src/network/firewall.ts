import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';
import { proxyFor } from '#company-proxy';
import type { RefusedHost } from '#contracts/dispatcher/v1/job';
import { hostEntry, isAddress, parseHostEntry } from '#job-environment';
import { entryToAllow, HostPolicy, type NetworkRules, type ProjectHosts } from './rules.js';

/** A job that keeps trying a refused host has the project's settings read this often at most. */
const REFRESH_MS = 1000;

/** How to reach a host: through the company's proxy, or at the very addresses that were judged. */
export type Route =
  { proxy: string; lookup?: undefined } | { proxy?: undefined; lookup: LookupFunction };

export class HostRefused extends Error {}

export interface FirewallEvents {
  /** Reads the project's hosts again. It resolves to nothing while the runner is away. */
  refresh(): Promise<ProjectHosts | undefined>;
  /** `quiet` is set if the refusal needs nobody's attention. */
  onRefusal(refusal: RefusedHost, quiet: boolean): void;
}

export function describeRefusal({ entry, name }: RefusedHost): string {
  return name ? `${entry} (the private address of ${name})` : entry;
}

/** Applies a job's rules to each connection that it asks for. */
export class Firewall {
  policy: HostPolicy;
  onChange?: () => void;
  private refreshed?: { at: number; done: Promise<void> };
  private readonly ownAddresses = Object.values(networkInterfaces()).flatMap((each = []) =>
    each.map(({ address }) => address),
  );

  constructor(
    rules: NetworkRules,
    private readonly events: FirewallEvents,
  ) {
    this.policy = new HostPolicy(rules, this.ownAddresses);
  }

  /** Rejects with HostRefused unless the host is allowed. A refused name is never looked up. */
  async checkHost(host: string, port?: number): Promise<void> {
    if (host.includes('*') || (!isAddress(host) && parseHostEntry(host)?.name !== host)) {
      throw new HostRefused('That is not the name of a host.');
    }
    if (await this.holds(() => this.policy.allowsHost(host, port))) return;
    throw this.refuse({ entry: entryToAllow(host, port) }, host, port);
  }

  /** `tunnel` is set unless the connection is a plain HTTP request. */
  async route(host: string, port: number, tunnel: boolean): Promise<Route> {
    if (port < 1) throw new HostRefused('That is not a port.');
    await this.checkHost(host, port);
    const proxy = proxyFor(`${tunnel ? 'https' : 'http'}://${hostEntry(host, port)}`);
    const found = await lookup(host, { all: true }).catch((error: unknown) => {
      // Behind a company's proxy, often only that proxy can look up outside names.
      if (!proxy) throw error;
      return [];
    });
    const allowed = ({ address }: LookupAddress) => this.policy.allowsAddress(host, address, port);
    // The company's proxy picks an address by itself, so each of them has to be allowed.
    if (await this.holds(() => (proxy ? found.every(allowed) : found.some(allowed)))) {
      return proxy ? { proxy } : { lookup: lookupOf(found.filter(allowed)) };
    }
    const { address = host } = found.find((each) => !allowed(each)) ?? {};
    const name = isAddress(host) ? undefined : host;
    throw this.refuse({ entry: hostEntry(address, port), name }, address, port);
  }

  /** An owner may have allowed the host since the job began, so a "no" is checked again. */
  private async holds(condition: () => boolean): Promise<boolean> {
    if (condition()) return true;
    if (!this.refreshed || Date.now() - this.refreshed.at > REFRESH_MS) {
      this.refreshed = { at: Date.now(), done: this.refresh() };
    }
    await this.refreshed.done;
    return condition();
  }

  private async refresh(): Promise<void> {
    const project = await this.events.refresh();
    if (!project) return;
    this.policy = new HostPolicy({ ...this.policy.rules, project }, this.ownAddresses);
    this.onChange?.();
  }

  private refuse(refusal: RefusedHost, host: string, port?: number): HostRefused {
    const quiet = [host, refusal.name ?? host].some((each) => this.policy.isQuiet(each, port));
    this.events.onRefusal(refusal, quiet);
    return new HostRefused(
      `Yardmaster refused ${describeRefusal(refusal)}, because this project does not allow it; an owner of the project can allow it.`,
    );
  }
}

function lookupOf(addresses: LookupAddress[]): LookupFunction {
  const { address = '', family } = addresses[0] ?? {};
  // A lookup must answer later, or a connection that fails at once has nobody to tell.
  return (_, { all }, answer) =>
    setImmediate(() => (all ? answer(null, addresses) : answer(null, address, family)));
}
