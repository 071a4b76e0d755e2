import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * One caller's way to the gateways. As a load balancer does, it gives a new connection to a ready
 * one, and leaves open connections alone.
 */
export class Front {
  #sockets = new Set();
  #server = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  #turn = 0;
  #cut;

  /** `targets` returns the addresses that are ready. */
  static async open(targets) {
    const front = Object.assign(new Front(), { targets });
    await once(front.#server.listen(0, '127.0.0.1'), 'listening');
    front.address = `127.0.0.1:${front.#server.address().port}`;
    return front;
  }

  /** 'reset' breaks every connection. 'silence' lets nothing through, and tells neither end. */
  cut(how) {
    this.#cut = how;
    for (const socket of this.#sockets) {
      if (how === 'reset') socket.destroy();
      else socket.unpipe().pause();
    }
  }

  mend() {
    for (const socket of this.#sockets) socket.destroy();
    this.#cut = undefined;
  }

  close() {
    this.cut('reset');
    this.#server.close();
  }

  #accept(caller) {
    this.#track(caller);
    if (this.#cut === 'silence') return;
    const targets = this.targets();
    if (this.#cut || targets.length === 0) return caller.destroy();
    const [host, port] = targets[this.#turn++ % targets.length].split(':');
    const gateway = this.#track(connect({ host, port, noDelay: true }));
    caller.pipe(gateway).on('close', () => this.#cut || caller.destroy());
    gateway.pipe(caller).on('close', () => this.#cut || gateway.destroy());
  }

  #track(socket) {
    this.#sockets.add(socket);
    return socket
      .on('error', () => socket.destroy())
      .on('close', () => this.#sockets.delete(socket));
  }
}
