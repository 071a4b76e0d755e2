import { Injectable, type OnModuleInit } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Bus } from '#bus';
import type { Instruction } from '#contracts/dispatcher/v1/runner';

const CHANNEL = 'dispatcher';

interface News {
  /** A job may be able to start that could not before. */
  opening: { lane?: string };
  /** A job that needs an exclusive resource has come, started or gone. */
  resource: Record<string, never>;
  /** A runner has come or gone, or offers something else. */
  presence: Record<string, never>;
  /** An account has reached its usage limit. */
  limit: Record<string, never>;
  instruction: { runner: string; instruction: Instruction };
  /** The stream is no longer the one that counts for its runner. */
  unlinked: { runner: string; link: string };
}

/**
 * Tells every replica, this one first, what has just been committed. News can be lost, so each
 * kind has a backstop: a sweep, or the answer to a runner's next heartbeat.
 */
@Injectable()
export class Replicas implements OnModuleInit {
  private readonly self = randomUUID();
  private readonly listeners = new EventEmitter();

  constructor(private readonly bus: Bus) {}

  async onModuleInit(): Promise<void> {
    await this.bus.listen(CHANNEL, (payload) => {
      const text = Buffer.from(payload).toString();
      const [sender, kind, news] = JSON.parse(text) as [string, keyof News, unknown];
      if (sender !== this.self) this.listeners.emit(kind, news);
    });
  }

  tell<Kind extends keyof News>(kind: Kind, news: News[Kind]): void {
    this.listeners.emit(kind, news);
    this.bus.announce(CHANNEL, Buffer.from(JSON.stringify([this.self, kind, news])));
  }

  on<Kind extends keyof News>(kind: Kind, listener: (news: News[Kind]) => void): void {
    this.listeners.on(kind, listener);
  }

  /** Calls back whenever news may have been lost. */
  onGap(listener: () => void): void {
    this.bus.onGap(listener);
  }
}
