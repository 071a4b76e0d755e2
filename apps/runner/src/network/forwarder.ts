import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect, type Server, type Socket } from 'node:net';
import { covers, hostEntry, isLoopback } from '#job-environment';
import type { Namespaces } from '../sandbox/namespaces.js';
import type { Firewall } from './firewall.js';

/** The ports that are forwarded for an entry that names none: SSH, HTTP and HTTPS. */
const USUAL_PORTS = [22, 80, 443];

/** No job may listen below this port, so there one listener can serve every address. */
const FIRST_UNPRIVILEGED_PORT = 1024;

const MOST_NAMES = 4096;

/** Programs guess at such names, so nobody is asked about one. An entry can still name it. */
const LOCAL_NAME = /^[^.]*$|\.(local|localdomain|arpa)$/;

/**
 * Serves programs that know no proxy, such as Maven, ssh or psql. Each allowed name gets an address
 * on the job's loopback, and a connection to that is passed on to the host.
 */
export class Forwarder {
  private readonly addresses = new Map<string, string>();
  /** The host behind each address and port of the job's. */
  private readonly hosts = new Map<string, string>();
  private readonly listeners = new Map<string, Promise<void>>();

  constructor(
    private readonly namespaces: Namespaces,
    private readonly firewall: Firewall,
  ) {}

  /** Forwards the ports of the runner's loopback that an entry names. */
  async forwardLoopback(): Promise<void> {
    for (const { name, range, port } of this.firewall.policy.allowed) {
      const host = name ?? range?.[0].toString() ?? '';
      if (!port || !isLoopback(host)) continue;
      await this.forward(host.startsWith('127.') ? host : '127.0.0.1', host, [port]);
    }
  }

  /** Returns the address at which the job reaches a name. Rejects if the name is refused. */
  async addressOf(name: string): Promise<string> {
    const isNamed = this.firewall.policy.allowed.some((entry) => covers(entry, name));
    if (LOCAL_NAME.test(name) && !isNamed) throw new Error('no such name');
    await this.firewall.checkHost(name);
    const { size } = this.addresses;
    if (size >= MOST_NAMES && !this.addresses.has(name)) throw new Error('too many names');
    const address = this.addresses.get(name) ?? `127.64.${size >> 7}.${(size & 127) + 1}`;
    this.addresses.set(name, address);
    const named = this.firewall.policy.allowed.filter((entry) => covers(entry, name));
    await this.forward(address, name, [...USUAL_PORTS, ...named.flatMap(({ port }) => port ?? [])]);
    return address;
  }

  private async forward(address: string, host: string, ports: number[]): Promise<void> {
    for (const port of ports) this.hosts.set(hostEntry(address, port), host);
    const isLow = (port: number) => port < FIRST_UNPRIVILEGED_PORT;
    const high = ports.filter((port) => !isLow(port));
    await Promise.all([
      this.listen('0.0.0.0', ports.filter(isLow)),
      ...high.map((port) => this.listen(address, [port])),
    ]);
  }

  /** A port that the job is using itself stays the job's. It is tried again at the next lookup. */
  private async listen(address: string, ports: number[]): Promise<void> {
    const keyOf = (port: number) => hostEntry(address, port);
    const missing = [...new Set(ports)].filter((port) => !this.listeners.has(keyOf(port)));
    if (missing.length > 0) {
      const opened = this.namespaces.listen(missing.map((port) => ({ address, port }))).then(
        (servers) => (servers as Server[]).forEach((each) => each.on('connection', this.accept)),
        () => missing.forEach((port) => this.listeners.delete(keyOf(port))),
      );
      for (const port of missing) this.listeners.set(keyOf(port), opened);
    }
    await Promise.all(ports.flatMap((port) => this.listeners.get(keyOf(port)) ?? []));
  }

  private readonly accept = (job: Socket): void => {
    const { localAddress = '', localPort = 0 } = job;
    const host = this.hosts.get(hostEntry(localAddress, localPort));
    job.allowHalfOpen = true;
    if (!host) return void job.destroy();
    this.dial(host, localPort).then(
      (remote) => {
        if (job.destroyed) return void remote.destroy();
        remote.on('error', () => job.destroy());
        job.on('close', () => remote.destroySoon());
        job.pipe(remote).pipe(job);
      },
      () => job.destroy(),
    );
  };

  private async dial(host: string, port: number): Promise<Socket> {
    const { proxy, lookup } = await this.firewall.route(host, port, true);
    return proxy
      ? tunnel(new URL(proxy), hostEntry(host, port))
      : connect({ host, port, lookup, allowHalfOpen: true });
  }
}

async function tunnel(proxy: URL, target: string): Promise<Socket> {
  const user = decodeURIComponent(`${proxy.username}:${proxy.password}`);
  const login = proxy.username && {
    'proxy-authorization': `Basic ${Buffer.from(user).toString('base64')}`,
  };
  const options = { method: 'CONNECT', path: target, headers: { host: target, ...login } };
  const request = (proxy.protocol === 'https:' ? httpsRequest : httpRequest)(proxy.origin, options);
  const connected = await once(request.end(), 'connect');
  const [{ statusCode }, socket, head] = connected as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy answered ${statusCode}`);
  }
  socket.unshift(head);
  return socket;
}
