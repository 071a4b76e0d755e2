import { Injectable, type OnModuleInit } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Bus } from '#bus';
import type { Instruction } from '#contracts/dispatcher/v1/runner';

const CHANNEL = 'dispatcher';

interface Announcements {
  /** A job may be able to start that could not before. */
  opening: { lane?: string };
  /** A job that needs an exclusive resource was queued, has started or has ended. */
  resource: Record<string, never>;
  /** A runner has connected or disconnected, or has changed its advertisement. */
  presence: Record<string, never>;
  /** An account has reached its usage limit. */
  limit: Record<string, never>;
  instruction: { runner: string; instruction: Instruction };
  /** The stream with the id `link` is no longer its runner's current stream. */
  unlinked: { runner: string; link: string };
}

/**
 * Announces what has just been committed to every replica, this one first. An announcement can be
 * lost, so each kind has a backstop: a sweep, or the answer to a runner's next heartbeat.
 */
@Injectable()
export class ReplicasService implements OnModuleInit {
  private readonly self = randomUUID();
  private readonly listeners = new EventEmitter();

  constructor(private readonly bus: Bus) {}

  async onModuleInit(): Promise<void> {
    await this.bus.listen(CHANNEL, (payload) => {
      const text = Buffer.from(payload).toString();
      const [sender, kind, body] = JSON.parse(text) as [string, keyof Announcements, unknown];
      if (sender !== this.self) this.listeners.emit(kind, body);
    });
  }

  announce<Kind extends keyof Announcements>(kind: Kind, body: Announcements[Kind]): void {
    this.listeners.emit(kind, body);
    this.bus.announce(CHANNEL, Buffer.from(JSON.stringify([this.self, kind, body])));
  }

  on<Kind extends keyof Announcements>(
    kind: Kind,
    listener: (body: Announcements[Kind]) => void,
  ): void {
    this.listeners.on(kind, listener);
  }

  /** Calls back whenever announcements may have been lost. */
  onGap(listener: () => void): void {
    this.bus.onGap(listener);
  }
}
