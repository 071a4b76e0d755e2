import type { Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { JOB_PORTS } from '../sandbox/environment.js';
import { Namespaces, type SandboxPrograms } from '../sandbox/namespaces.js';
import type { Confinement } from '../sandbox/sandbox.js';
import { answerDns } from './dns.js';
import type { Firewall } from './firewall.js';
import { Forwarder } from './forwarder.js';
import { createProxy } from './proxy.js';

const LOOPBACK = '127.0.0.1';
const DNS_PORT = 53;

/**
 * One job's network, and the holder's servers in it. Those are the job's only way out. Without a
 * sandbox there is no such network, and the servers listen on the machine's loopback.
 */
export class JobNetwork {
  /** Puts each command in the job's cgroup, if it has one. */
  limiter?: string[];

  private constructor(
    readonly namespaces?: Namespaces,
    private readonly sockets = new Map<number, Server | UdpSocket | undefined>(),
  ) {}

  /** A spare holder does this ahead of its job. */
  static async open(programs?: SandboxPrograms): Promise<JobNetwork> {
    if (!programs) return new JobNetwork();
    const namespaces = await Namespaces.create(programs);
    const ports = [DNS_PORT, ...Object.values(JOB_PORTS)];
    const endpoints = ports.map((port) => ({ address: LOOPBACK, port, udp: port === DNS_PORT }));
    const sockets = await namespaces.listen(endpoints);
    return new JobNetwork(namespaces, new Map(ports.map((port, at) => [port, sockets[at]])));
  }

  /** Lets the job out, as far as the firewall allows. */
  async connect(firewall: Firewall): Promise<void> {
    if (!this.namespaces) return;
    const forwarder = new Forwarder(this.namespaces, firewall);
    answerDns(this.sockets.get(DNS_PORT) as UdpSocket, (name) => forwarder.addressOf(name));
    await this.serve(JOB_PORTS.proxy, createProxy(firewall));
    await forwarder.forwardLoopback();
    firewall.onChange = () => void forwarder.forwardLoopback();
  }

  /** Makes a server answer on the job's loopback, and returns its port. In a sandbox, that is one of JOB_PORTS. */
  async serve(port: number, server: Server): Promise<number> {
    if (this.namespaces) server.listen(this.sockets.get(port));
    else server.listen(port, LOOPBACK);
    await once(server, 'listening');
    return (server.address() as AddressInfo).port;
  }

  /** Every command of the job is started through this. Otherwise it would share the machine's network. */
  readonly enter = (given: Confinement): Confinement => {
    const confinement = { ...given, limiter: this.limiter };
    if (confinement.prefix.length === 0) return confinement;
    if (!this.namespaces) throw new Error('its holder has no network for the job');
    return { ...confinement, prefix: [...this.namespaces.launcher, ...confinement.prefix] };
  };
}
