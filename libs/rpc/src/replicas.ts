import { type Client as Channel, connectivityState, experimental, status } from '@grpc/grpc-js';
import { lookup } from 'node:dns/promises';
import { Loop } from '#loop';

/** How soon a replica that has been added to a name is found. */
const LOOK_UP_MS = 2000;

/**
 * How long a call waits for another replica: a look-up and the longest backoff between connection
 * attempts.
 */
const FAIL_OVER_MS = 1200;

/** The hosts and ports of a comma-separated list of `HOST:PORT`. */
export function splitAddresses(list: string): { host: string; port: number }[] {
  return list.split(',').map((address) => ({
    host: address.replace(/:\d+$|[[\]]/g, ''),
    port: Number(/\d+$/.exec(address)?.[0]),
  }));
}

/**
 * Finds every IP address behind a list of names. gRPC's own resolver takes a single name, and
 * looks again only when a connection breaks, so it would never see a replica that was added.
 */
class ReplicaResolver implements experimental.Resolver {
  private loop?: Loop;
  private found?: string;

  constructor(
    private readonly target: experimental.GrpcUri,
    private readonly listener: experimental.ResolverListener,
  ) {}

  static getDefaultAuthority({ path }: experimental.GrpcUri): string {
    return path.replace(/,.*/, '');
  }

  updateResolution(): void {
    this.loop ??= new Loop(() => this.lookUp(), { periodMs: LOOK_UP_MS, onError: () => undefined });
    this.loop.wake();
  }

  /** gRPC also calls this when a channel goes idle, and later calls `updateResolution` again. */
  destroy(): void {
    void this.loop?.stop();
    this.loop = this.found = undefined;
  }

  private async lookUp(): Promise<void> {
    const { loop, target } = this;
    const answers = splitAddresses(target.path).map(async ({ host, port }) => {
      const addresses = await lookup(host, { all: true }).catch(() => []);
      return addresses.map(({ address }) => ({ addresses: [{ host: address, port }] }));
    });
    const endpoints = (await Promise.all(answers)).flat();
    const found = String(endpoints.map((endpoint) => JSON.stringify(endpoint)).sort());
    if (loop !== this.loop || found === this.found) return;
    this.found = found;
    // A channel that is given an error keeps the replicas that it knows, and so outlives a DNS
    // outage.
    const result =
      endpoints.length > 0
        ? experimental.statusOrFromValue(endpoints)
        : experimental.statusOrFromError<typeof endpoints>({
            code: status.UNAVAILABLE,
            details: `${target.path} has no address`,
          });
    this.listener(result, {}, null, '');
  }
}

experimental.registerResolver('replicas', ReplicaResolver);

/** The target and the options of a channel that takes the replicas at these addresses in turn. */
export function roundRobin(addresses: string) {
  const config = { loadBalancingConfig: [{ round_robin: {} }], methodConfig: [] };
  return [`replicas:///${addresses}`, { 'grpc.service_config': JSON.stringify(config) }] as const;
}

/** gRPC has no status code for a call that found no replica, so this reads the message. */
export function foundNoReplica({ details }: { details: string }): boolean {
  return details.includes('No connection established');
}

/**
 * Returns a function to await before each call, which says whether a replica is connected. When the
 * last replica has just gone, another may be up and not yet connected, so calls wait for it once.
 * In a longer outage they fail at once.
 */
export function failOver(channel: Channel): () => Promise<boolean> {
  const isUp = () => channel.getChannel().getConnectivityState(false) === connectivityState.READY;
  let search: Promise<unknown> | undefined = Promise.resolve();
  return async () => {
    if (!isUp()) {
      search ??= new Promise((resolve) => channel.waitForReady(Date.now() + FAIL_OVER_MS, resolve));
      await search;
    }
    if (isUp()) search = undefined;
    return isUp();
  };
}
