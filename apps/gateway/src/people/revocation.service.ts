import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import { Bus } from '#bus';

const CHANNEL = 'revocation';

/** Tells every replica that the access of a person, a key or a project's runners may have changed. */
@Injectable()
export class RevocationService implements OnModuleInit {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  constructor(private readonly bus: Bus) {}

  async onModuleInit(): Promise<void> {
    await this.bus.listen(CHANNEL, (id) => this.emitter.emit(Buffer.from(id).toString()));
  }

  /** Call this after the commit. Listeners on this replica are told even while NATS is down. */
  announce(id: string): void {
    this.emitter.emit(id);
    this.bus.announce(CHANNEL, Buffer.from(id));
  }

  /** Returns a function that removes the listener. */
  listen(id: string, listener: () => void): () => void {
    this.emitter.on(id, listener);
    return () => this.emitter.off(id, listener);
  }
}
