import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import type { Advertisement } from '#contracts/dispatcher/v1/runner';
import { Refusal } from '#refusal';
import { Logger } from '#telemetry';
import { Attempts } from '../attempts/attempts.service.js';
import { LeaseTerms } from '../attempts/lease.settings.js';
import { Replicas } from '../replicas.service.js';
import type { Link } from './link.js';
import { Presence } from './presence.store.js';
import type { Runner } from './runner.query.js';

export interface Heartbeat {
  advertisement: Advertisement;
  attempts: string[];
}

/** The streams of the runners that are connected to this replica. */
@Injectable()
export class Links implements BeforeApplicationShutdown {
  /** By runner, those that have been welcomed. */
  private readonly ready = new Map<string, Link>();
  private readonly served = new Map<Link, Promise<void>>();
  private offered?: (runner: Runner) => void;
  private stopping = false;

  constructor(
    private readonly presence: Presence,
    private readonly attempts: Attempts,
    private readonly terms: LeaseTerms,
    private readonly logger: Logger,
    replicas: Replicas,
  ) {
    replicas.on('instruction', ({ runner, instruction }) => this.of(runner)?.send({ instruction }));
    replicas.on('unlinked', ({ runner, link }) => {
      if (this.of(runner)?.id === link) this.of(runner)?.supersede();
    });
  }

  of(runner: string): Link | undefined {
    const link = this.ready.get(runner);
    return link?.open ? link : undefined;
  }

  all(): Link[] {
    return [...this.ready.values()].filter(({ open }) => open);
  }

  /** Calls back when a runner is ready here, and whenever it advertises something new. */
  onOffer(listener: (runner: Runner) => void): void {
    this.offered = listener;
  }

  serve(link: Link, heartbeats: AsyncIterable<Heartbeat>): void {
    if (this.stopping) throw shuttingDown();
    const served = this.converse(link, heartbeats)
      .catch((err: unknown) => this.logger.warn({ err }, 'A runner left unrecorded'))
      .finally(() => this.served.delete(link));
    this.served.set(link, served);
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping = true;
    for (const link of this.served.keys()) link.close(shuttingDown());
    await Promise.all(this.served.values());
  }

  /** A closed link does not wait for the next heartbeat, only for the one that it is answering. */
  private async converse(link: Link, heartbeats: AsyncIterable<Heartbeat>): Promise<void> {
    let answering: Promise<void> | undefined;
    const listen = async () => {
      for await (const heartbeat of heartbeats) {
        if (!link.open) return;
        await (answering = answering ? this.answer(link, heartbeat) : this.greet(link, heartbeat));
      }
    };
    listen().then(
      () => link.close(),
      (error: Error) => link.close(error),
    );
    await link.closed;
    await answering?.catch(() => undefined);
    if (this.ready.get(link.runner.id) === link) this.ready.delete(link.runner.id);
    await this.presence.leave(link.runner.id, link.id);
  }

  /** Only here does a missing attempt count: later, its assignment may still be on the way. */
  private async greet(link: Link, heartbeat: Heartbeat): Promise<void> {
    const missing = await this.presence.arrive(link, heartbeat.advertisement, heartbeat.attempts);
    for (const attempt of missing) await this.attempts.lose(attempt);

    const { heartbeatMs, leaseMs } = this.terms;
    link.send({ welcome: { heartbeatMs, leaseMs } });
    // First, so that a stale attempt is ended before its job can come to the same runner again.
    await this.instruct(link, heartbeat);
    this.of(link.runner.id)?.supersede();
    this.ready.set(link.runner.id, link);
    this.offer(link, heartbeat);
  }

  private async answer(link: Link, heartbeat: Heartbeat): Promise<void> {
    if (!(await this.presence.hear(link, heartbeat.attempts))) return link.supersede();
    if (!isDeepStrictEqual(heartbeat.advertisement, link.runner.advertisement)) {
      this.offer(link, heartbeat);
      await this.presence.advertise(link, heartbeat.advertisement);
    }
    await this.instruct(link, heartbeat);
  }

  private async instruct(link: Link, { attempts }: Heartbeat): Promise<void> {
    for (const instruction of await this.presence.instructions(link, attempts)) {
      link.send({ instruction });
    }
  }

  private offer({ runner }: Link, { advertisement }: Heartbeat): void {
    runner.advertisement = advertisement;
    this.offered?.(runner);
  }
}

function shuttingDown(): Refusal {
  return new Refusal('UNAVAILABLE', 'SHUTDOWN', 'The dispatcher is stopping; connect again.');
}
