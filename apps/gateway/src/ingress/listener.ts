import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import { Refusal } from '#refusal';
import type { Shutdown } from '#service';

interface Address {
  host: string;
  port: number;
  /** The environment variable that sets the address, for error messages. */
  setting: string;
}

/** One public port, with graceful shutdown. */
export class Listener {
  private readonly sockets = new Set<Socket>();

  /** `drain` resolves when no call is under way. */
  constructor(
    private readonly server: Server,
    private readonly drain: () => Promise<unknown>,
  ) {
    server.on('connection', (socket) => {
      this.sockets.add(socket);
      socket.once('close', () => this.sockets.delete(socket));
    });
  }

  async open({ host, port, setting }: Address): Promise<void> {
    try {
      await once(this.server.listen(port, host), 'listening');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const sentence =
        code === 'EADDRINUSE'
          ? `Port ${port} on ${host} is in use; stop what listens there, or choose another with ${setting}.`
          : `Port ${port} on ${host} cannot be opened (${code}); choose another address with ${setting}.`;
      throw new Refusal('FAILED_PRECONDITION', 'PORT', sentence);
    }
  }

  /** Stops accepting connections, drains the running calls, and then closes the remaining sockets. */
  async close(shutdown: Shutdown): Promise<void> {
    const closed = once(this.server.close(), 'close');
    await shutdown.inTime(this.drain());
    for (const socket of this.sockets) socket.destroy();
    await closed;
  }
}
