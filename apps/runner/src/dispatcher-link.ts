import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectRequest, ConnectResponse } from '#contracts/dispatcher/v1/runner';
import { Mailbox } from '#loop';
import { Refusal, type RefusalCode } from '#refusal';
import type { RunnerContext } from './runner-context.js';

const MIN_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 5000;

/** With these codes the server has refused the runner itself, so reconnecting is no use. */
const FINAL: RefusalCode[] = [
  'UNAUTHENTICATED',
  'PERMISSION_DENIED',
  'INVALID_ARGUMENT',
  'FAILED_PRECONDITION',
];

interface StreamHandler {
  describe(): ConnectRequest;
  receive(response: ConnectResponse): void;
}

/** The runner's one stream to the dispatcher. */
export class DispatcherLink {
  connected = false;
  private outgoing?: Mailbox<void>;
  private backoffMs = MIN_BACKOFF_MS;
  private maxBackoffMs = MAX_BACKOFF_MS;
  private hangUp = new AbortController();
  private onReconnected?: () => void;

  constructor(
    private readonly runner: Pick<RunnerContext, 'gateway' | 'leaseMs' | 'logger'>,
    private readonly handler: StreamHandler,
  ) {}

  readonly advertise = (): void => this.outgoing?.put();

  /** Ends the stream, and resolves when the next connection has been welcomed or has failed. */
  reconnect(): Promise<void> {
    this.hangUp.abort();
    return new Promise((resolve) => (this.onReconnected = resolve));
  }

  /**
   * Stays connected until aborted, and rejects if the server refuses the runner. `onTried` is
   * called whenever a connection has been welcomed or has failed.
   */
  async run(signal: AbortSignal, onTried: () => void): Promise<void> {
    while (!signal.aborted) {
      this.hangUp = new AbortController();
      const { hangUp, onReconnected } = this;
      const tried = () => {
        onTried();
        onReconnected?.();
      };
      try {
        await this.runStream(AbortSignal.any([signal, hangUp.signal]), tried);
      } catch (error) {
        if (error instanceof Refusal && FINAL.includes(error.code)) throw error;
        if (this.backoffMs === MIN_BACKOFF_MS && !hangUp.signal.aborted) {
          this.runner.logger.warn(`${(error as Error).message} The runner keeps trying.`);
        }
      }
      tried();
      // The backoff has jitter, so that a whole fleet does not reconnect in the same instant.
      await sleep(this.backoffMs * (0.5 + Math.random()), null, { signal }).catch(() => undefined);
      this.backoffMs = Math.min(this.backoffMs * 2, this.maxBackoffMs);
    }
  }

  private async runStream(signal: AbortSignal, onWelcome: () => void): Promise<void> {
    const ended = new AbortController();
    this.outgoing = new Mailbox(ended.signal);
    const requests = this.requests(this.outgoing);
    let heartbeat: NodeJS.Timeout | undefined;
    this.advertise();
    try {
      for await (const response of this.runner.gateway.dispatcher.connect(requests, { signal })) {
        this.handler.receive(response);
        if (!response.welcome) continue;
        heartbeat ??= setInterval(this.advertise, response.welcome.heartbeatMs);
        this.backoffMs = MIN_BACKOFF_MS;
        // However short the lease is, the runner must be back well within it after an outage.
        this.maxBackoffMs = Math.min(MAX_BACKOFF_MS, response.welcome.leaseMs / 10);
        this.connected = true;
        this.runner.leaseMs = response.welcome.leaseMs;
        this.runner.logger.info('Connected to the dispatcher');
        onWelcome();
      }
    } finally {
      this.connected = false;
      clearInterval(heartbeat);
      ended.abort();
    }
  }

  /** Each request is composed just as it is sent, so none is out of date. */
  private async *requests(outgoing: Mailbox<void>): AsyncGenerator<ConnectRequest> {
    const wakes = outgoing[Symbol.asyncIterator]();
    while (!(await wakes.next()).done) yield this.handler.describe();
  }
}
