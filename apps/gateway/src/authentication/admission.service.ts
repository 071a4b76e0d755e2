import { Injectable } from '@nestjs/common';
import { createHmac, randomBytes } from 'node:crypto';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '#refusal';
import { Authenticator, type ExternalCaller } from './authenticator.service.js';
import { GatewaySettings } from '../settings.js';
import { clientOf, type Source } from './client-address.js';

/** A failed call costs this many successful ones, as many runners may enrol from one address. */
const COST_OF_FAILURE = 10;

interface IncomingCall {
  method: { name: string };
  authorization?: string;
  source?: Source;
}

/**
 * Authenticates a call and applies the rate limits, which each replica counts in memory. A valid
 * token is never counted against its address, which it may share with a noisy client.
 */
@Injectable()
export class AdmissionService {
  private readonly anonymous: RateLimiterMemory;
  private readonly keys: RateLimiterMemory;
  private readonly salt = randomBytes(16);

  constructor(
    private readonly authenticator: Authenticator,
    private readonly settings: GatewaySettings,
  ) {
    const limiter = (points: number) => new RateLimiterMemory({ points, duration: 60 });
    this.anonymous = limiter(settings.SIGN_IN_RATE_LIMIT * COST_OF_FAILURE);
    this.keys = limiter(settings.KEY_RATE_LIMIT);
  }

  async admit(call: IncomingCall): Promise<ExternalCaller> {
    const caller = await this.authenticator.identify(call.authorization).catch(async (error) => {
      if (error instanceof Refusal && error.code === 'UNAUTHENTICATED') {
        const cause = 'This token is not good, and too many such have come from your address';
        await consume(this.anonymous, this.counter(call, 'token'), cause, COST_OF_FAILURE);
      }
      throw error;
    });
    if (caller.kind === 'nobody') {
      const cause = 'Too many calls without a login have come from your address';
      await consume(this.anonymous, this.counter(call, call.method.name), cause);
    } else if (caller.kind === 'key') {
      const cause = `This key has made its ${this.keys.points} calls for this minute`;
      await consume(this.keys, caller.id, cause);
    }
    return caller;
  }

  /** Adds the penalty for an anonymous call that a service refused. An outage costs nothing. */
  async refused(call: IncomingCall, error: unknown): Promise<void> {
    if (!(error instanceof Refusal) || error.retryable) return;
    await this.anonymous.penalty(this.counter(call, call.method.name), COST_OF_FAILURE - 1);
  }

  addressOf({ source = {} }: IncomingCall): string {
    return clientOf(source, this.settings.TRUSTED_PROXIES);
  }

  /** Picks one of 65,536 counters, to bound memory. The salt stops anyone targeting another's. */
  private counter(call: IncomingCall, subject: string): number {
    const client = this.addressOf(call);
    return createHmac('sha256', this.salt).update(`${client} ${subject}`).digest().readUInt16BE();
  }
}

async function consume(
  limiter: RateLimiterMemory,
  key: string | number,
  cause: string,
  points = 1,
) {
  try {
    await limiter.consume(key, points);
  } catch (exceeded) {
    if (!(exceeded instanceof RateLimiterRes)) throw exceeded;
    const seconds = Math.ceil(exceeded.msBeforeNext / 1000);
    throw new Refusal(
      'RESOURCE_EXHAUSTED',
      'RATE_LIMIT',
      `${cause}; try again in ${seconds} s.`,
      seconds,
    );
  }
}
