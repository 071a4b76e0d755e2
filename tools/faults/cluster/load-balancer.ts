import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '#testing';

type Partition = 'reset' | 'silence';

/**
 * A TCP proxy between one caller and the gateways, which a fault can cut. It gives each new
 * connection to a gateway that is ready, and leaves open connections alone.
 */
export class LoadBalancer {
  address = '';
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private turn = 0;
  private partition?: Partition;

  /** `targets` returns the addresses that are ready. */
  constructor(private readonly targets: () => string[]) {}

  async listen() {
    this.address = `127.0.0.1:${await listenOnLoopback(this.server)}`;
  }

  /** 'reset' breaks every connection. 'silence' lets nothing through, and tells neither end. */
  cut(how: Partition) {
    this.partition = how;
    for (const socket of this.sockets) {
      if (how === 'reset') socket.destroy();
      else socket.unpipe().pause();
    }
  }

  restore() {
    for (const socket of this.sockets) socket.destroy();
    this.partition = undefined;
  }

  close() {
    this.cut('reset');
    this.server.close();
  }

  private accept(caller: Socket) {
    this.track(caller);
    if (this.partition === 'silence') return;
    const targets = this.targets();
    const target = !this.partition && targets[this.turn++ % targets.length];
    if (!target) return void caller.destroy();
    const [host, port] = target.split(':');
    const gateway = this.track(connect({ host, port: Number(port), noDelay: true }));
    caller.pipe(gateway).on('close', () => this.partition || caller.destroy());
    gateway.pipe(caller).on('close', () => this.partition || gateway.destroy());
  }

  private track(socket: Socket) {
    this.sockets.add(socket);
    return socket
      .on('error', () => socket.destroy())
      .on('close', () => this.sockets.delete(socket));
  }
}
