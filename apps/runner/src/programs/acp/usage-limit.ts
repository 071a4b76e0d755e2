import { RequestError } from '@agentclientprotocol/sdk/unstable';

const QUOTA_EXCEEDED = -32003;

/** A usage limit that the account has reached. The dispatcher has a default for the reset. */
export interface Limit {
  resetTime?: Date;
}

/** How one program shows a limit, beyond the protocol's own error. */
export interface LimitDetectors {
  /** Reads any notification, and returns the limit now in force. That counts when the turn ends. */
  notice?: (params: unknown, current: Limit | undefined) => Limit | undefined;
  error?: (error: RequestError) => boolean;
  /** Reads a line of standard error, for a program that would wait and never end its turn. */
  log?: (line: string) => Limit | undefined;
}

export class LimitReached extends Error {
  constructor(readonly limit: Limit) {
    super('The usage limit is reached.');
  }
}

/** Turns each program's way of reporting a usage limit into a LimitReached. */
export class LimitWatcher {
  private current?: Limit;
  private interrupt?: (reached: LimitReached) => void;

  constructor(private readonly detectors: LimitDetectors = {}) {}

  notice(params: unknown): void {
    this.current = this.detectors.notice?.(params, this.current);
  }

  log(line: string): void {
    const limit = this.detectors.log?.(line);
    if (limit) this.interrupt?.(new LimitReached(limit));
  }

  /** A turn that a limit cut short may end in an error, as a success, or not at all. */
  async guard<Response>(turn: Promise<Response>): Promise<Response> {
    const interrupted = new Promise<never>((_, reject) => (this.interrupt = reject));
    const response = await Promise.race([turn, interrupted]).catch((error: unknown) => {
      const limit = this.current ?? this.limitIn(error);
      throw limit ? new LimitReached(limit) : error;
    });
    if (this.current) throw new LimitReached(this.current);
    return response;
  }

  private limitIn(error: unknown): Limit | undefined {
    if (!(error instanceof RequestError)) return undefined;
    if (error.code !== QUOTA_EXCEEDED && !this.detectors.error?.(error)) return undefined;
    const { resetsAt } = (error.data ?? {}) as { resetsAt?: string };
    const time = Date.parse(resetsAt ?? '');
    return { resetTime: time ? new Date(time) : undefined };
  }
}
