import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import type { Advertisement } from '#contracts/dispatcher/v1/runner';
import { Refusal } from '#refusal';
import { Logger } from '#telemetry';
import { AttemptsService } from '../attempts/attempts.service.js';
import { ReplicasService } from '../replicas/replicas.service.js';
import { DispatcherSettings } from '../settings.js';
import { PresenceService } from './presence.service.js';
import type { RunnerStream } from './runner-stream.js';
import type { Runner } from './runner.js';

export interface Heartbeat {
  advertisement: Advertisement;
  attempts: string[];
}

/** The streams of the runners that are connected to this replica. */
@Injectable()
export class StreamsService implements BeforeApplicationShutdown {
  /** The streams that have been sent their welcome, by runner id. */
  private readonly ready = new Map<string, RunnerStream>();
  private readonly served = new Map<RunnerStream, Promise<void>>();
  private advertised?: (runner: Runner) => void;
  private stopping = false;

  constructor(
    private readonly presence: PresenceService,
    private readonly attempts: AttemptsService,
    private readonly settings: DispatcherSettings,
    private readonly logger: Logger,
    replicas: ReplicasService,
  ) {
    replicas.on('instruction', ({ runner, instruction }) => this.of(runner)?.send({ instruction }));
    replicas.on('unlinked', ({ runner, link }) => {
      if (this.of(runner)?.id === link) this.of(runner)?.supersede();
    });
  }

  of(runner: string): RunnerStream | undefined {
    const stream = this.ready.get(runner);
    return stream?.open ? stream : undefined;
  }

  all(): RunnerStream[] {
    return [...this.ready.values()].filter(({ open }) => open);
  }

  /** Calls back when a runner is ready here, and whenever it advertises something new. */
  onAdvertisement(listener: (runner: Runner) => void): void {
    this.advertised = listener;
  }

  serve(stream: RunnerStream, heartbeats: AsyncIterable<Heartbeat>): void {
    if (this.stopping) throw shuttingDown();
    const served = this.run(stream, heartbeats)
      .catch((err: unknown) => this.logger.warn({ err }, 'A runner left unrecorded'))
      .finally(() => this.served.delete(stream));
    this.served.set(stream, served);
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping = true;
    for (const stream of this.served.keys()) stream.close(shuttingDown());
    await Promise.all(this.served.values());
  }

  /** Answers heartbeats until the stream closes. It then waits only for the heartbeat in progress. */
  private async run(stream: RunnerStream, heartbeats: AsyncIterable<Heartbeat>): Promise<void> {
    let handling: Promise<void> | undefined;
    const listen = async () => {
      for await (const heartbeat of heartbeats) {
        if (!stream.open) return;
        await (handling = handling
          ? this.onHeartbeat(stream, heartbeat)
          : this.onFirstHeartbeat(stream, heartbeat));
      }
    };
    listen().then(
      () => stream.close(),
      (error: Error) => stream.close(error),
    );
    await stream.closed;
    await handling?.catch(() => undefined);
    if (this.ready.get(stream.runner.id) === stream) this.ready.delete(stream.runner.id);
    await this.presence.disconnect(stream.runner.id, stream.id);
  }

  /** Only the first heartbeat can lose an attempt. Later, an assignment may be in transit. */
  private async onFirstHeartbeat(stream: RunnerStream, heartbeat: Heartbeat): Promise<void> {
    const missing = await this.presence.connect(
      stream,
      heartbeat.advertisement,
      heartbeat.attempts,
    );
    for (const attempt of missing) await this.attempts.lose(attempt);

    const { HEARTBEAT_MS: heartbeatMs, LEASE_MS: leaseMs } = this.settings;
    stream.send({ welcome: { heartbeatMs, leaseMs } });
    // A stale attempt must be ended before this runner can be given the same job again.
    await this.sendInstructions(stream, heartbeat);
    this.of(stream.runner.id)?.supersede();
    this.ready.set(stream.runner.id, stream);
    this.setAdvertisement(stream, heartbeat);
  }

  private async onHeartbeat(stream: RunnerStream, heartbeat: Heartbeat): Promise<void> {
    if (!(await this.presence.renew(stream, heartbeat.attempts))) return stream.supersede();
    if (!isDeepStrictEqual(heartbeat.advertisement, stream.runner.advertisement)) {
      this.setAdvertisement(stream, heartbeat);
      await this.presence.advertise(stream, heartbeat.advertisement);
    }
    await this.sendInstructions(stream, heartbeat);
  }

  private async sendInstructions(stream: RunnerStream, { attempts }: Heartbeat): Promise<void> {
    for (const instruction of await this.presence.instructions(stream, attempts)) {
      stream.send({ instruction });
    }
  }

  private setAdvertisement({ runner }: RunnerStream, { advertisement }: Heartbeat): void {
    runner.advertisement = advertisement;
    this.advertised?.(runner);
  }
}

function shuttingDown(): Refusal {
  return new Refusal('UNAVAILABLE', 'SHUTDOWN', 'The dispatcher is stopping; connect again.');
}
