import { randomUUID } from 'node:crypto';
import { Advertisement, type ConnectResponse } from '#contracts/dispatcher/v1/runner';
import type { CallerOf } from '#identity';
import { Mailbox } from '#loop';
import { Refusal } from '#refusal';
import type { Runner } from './runner.js';

/**
 * One open stream to a runner. Its id is a fencing token: only the stream that the runner's row
 * names, in the column `link`, can get jobs and renew leases.
 */
export class RunnerStream {
  readonly id = randomUUID();
  readonly runner: Runner;
  readonly closed: Promise<unknown>;
  private readonly closing = new AbortController();
  private readonly outgoing = new Mailbox<ConnectResponse>(this.closing.signal);
  private failure?: Error;

  constructor({ id, name, projects }: CallerOf<'runner'>) {
    this.runner = { id, name, projects, advertisement: Advertisement.create() };
    this.closed = new Promise((resolve) => this.closing.signal.addEventListener('abort', resolve));
  }

  get open(): boolean {
    return !this.closing.signal.aborted;
  }

  send(response: ConnectResponse): void {
    this.outgoing.put(response);
  }

  close(failure?: Error): void {
    if (this.open) this.failure = failure;
    this.closing.abort();
  }

  /** Closes a stream that its runner's row no longer names. */
  supersede(): void {
    const sentence =
      'This connection fell silent or a newer one replaced it; connect again, with one process for each credential.';
    this.close(new Refusal('UNAVAILABLE', 'SUPERSEDED', sentence));
  }

  async *responses(): AsyncGenerator<ConnectResponse> {
    for await (const batch of this.outgoing) yield* batch;
    if (this.failure) throw this.failure;
  }
}
