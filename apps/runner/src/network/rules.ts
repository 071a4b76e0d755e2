import type { JobEnvironment } from '#contracts/board/v1/environment';
import {
  covers,
  type HostEntry,
  hostEntry,
  isPrivateAddress,
  parseHostEntry,
} from '#job-environment';

/** What a project's owners have decided. It can change while a job runs. */
export interface ProjectHosts {
  allowed: string[];
  denied: string[];
  openInternet: boolean;
}

/** The hosts that one job may reach. Each string is a host entry. */
export interface NetworkRules {
  project: ProjectHosts;
  /** The common registries, and what the agent program needs. */
  usual: string[];
  /** The registries that the runner's operator has configured. They may have private addresses. */
  trusted: string[];
  /** Hosts that tools try by themselves. Their refusal explains no failure, so nobody is asked. */
  quiet: string[];
}

/** The entry for a URL's host and port. Returns nothing unless the URL is an HTTP or HTTPS one. */
export function entryOfUrl(text: string): string | undefined {
  const { protocol = '', hostname, port } = URL.parse(text) ?? {};
  const usualPort = { 'http:': 80, 'https:': 443 }[protocol];
  return usualPort && hostname ? `${hostname}:${port || usualPort}` : undefined;
}

export function hostsOf(environment: JobEnvironment): ProjectHosts {
  const registries = Object.values(environment.registries).flatMap((url) => entryOfUrl(url) ?? []);
  return {
    allowed: [...environment.allowedHosts, ...registries],
    denied: environment.deniedHosts,
    openInternet: environment.openInternet,
  };
}

const parse = (entries: string[]) => entries.flatMap((entry) => parseHostEntry(entry) ?? []);
const lists = (entries: HostEntry[], host: string, port?: number) =>
  entries.some((entry) => covers(entry, host, port));

/** Decides by the rules alone. A host is first judged by its name, and only then looked up. */
export class HostPolicy {
  /** Every entry that allows something. */
  readonly allowed: HostEntry[];
  private readonly denied: HostEntry[];
  private readonly trusted: HostEntry[];
  private readonly quiet: HostEntry[];

  /** `ownAddresses` are the runner's. They count as private, since they lead to its own servers. */
  constructor(
    readonly rules: NetworkRules,
    private readonly ownAddresses: string[] = [],
  ) {
    this.trusted = parse(rules.trusted);
    this.allowed = [...parse([...rules.project.allowed, ...rules.usual]), ...this.trusted];
    this.denied = parse(rules.project.denied);
    this.quiet = [...this.denied, ...parse(rules.quiet)];
  }

  /** Without `port`, this says whether the host may be reached on any. */
  allowsHost(host: string, port?: number): boolean {
    const denied = port ? this.denied : this.denied.filter((entry) => !entry.port);
    if (lists(denied, host, port)) return false;
    return this.rules.project.openInternet || lists(this.allowed, host, port);
  }

  /** Whether an allowed host may be reached at an address that its name has led to. */
  allowsAddress(host: string, address: string, port: number): boolean {
    if (lists(this.denied, address, port)) return false;
    if (!isPrivateAddress(address) && !this.ownAddresses.includes(address)) return true;
    return lists(this.allowed, address, port) || lists(this.trusted, host, port);
  }

  isQuiet(host: string, port?: number): boolean {
    return lists(this.quiet, host, port);
  }
}

/** The entry that an owner is offered for a refused host. A web site's name needs no port. */
export function entryToAllow(host: string, port?: number): string {
  const isName = parseHostEntry(host)?.name !== undefined && host !== 'localhost';
  return hostEntry(host, isName && (port === 80 || port === 443) ? undefined : port);
}
