import type { Socket } from 'node:net';
import { dial } from '../disk/socket.js';
import { onLines, sendLine, type ToHolder, type ToRunner } from '../holder-protocol.js';

/** A connection to a holder. It closes when the holder has exited. */
export class HolderClient {
  readonly closed: Promise<void>;

  private constructor(private readonly socket: Socket) {
    this.closed = new Promise((resolve) => socket.resume().on('close', () => resolve()));
  }

  /** Resolves to nothing if the holder has gone. */
  static async dial(path: string): Promise<HolderClient | undefined> {
    const socket = await dial(path);
    return socket && new HolderClient(socket);
  }

  get alive(): boolean {
    return !this.socket.destroyed;
  }

  /** Resolves when the holder next sends anything. After `start`, that means its job is under way. */
  heard(): Promise<void> {
    return new Promise((resolve) => this.socket.once('data', () => resolve()));
  }

  listen(receive: (message: ToRunner) => void): void {
    onLines(this.socket, receive);
  }

  send(message: ToHolder): void {
    sendLine(this.socket, message);
  }

  /** Messages that were already sent still arrive. */
  close(): void {
    this.socket.destroySoon();
  }
}
