import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import { Bus } from '#bus';

const CHANNEL = 'revocation';

/** Tells every replica that the access of a person, a key or a project's runners may have changed. */
@Injectable()
export class Revocations implements OnModuleInit {
  private readonly holders = new EventEmitter().setMaxListeners(0);

  constructor(private readonly bus: Bus) {}

  async onModuleInit(): Promise<void> {
    await this.bus.listen(CHANNEL, (id) => this.holders.emit(Buffer.from(id).toString()));
  }

  /** Call it after the commit. This replica hears of it even while NATS is away. */
  announce(id: string): void {
    this.holders.emit(id);
    this.bus.announce(CHANNEL, Buffer.from(id));
  }

  /** Returns a function that ends the listening. */
  listen(id: string, listener: () => void): () => void {
    this.holders.on(id, listener);
    return () => this.holders.off(id, listener);
  }
}
