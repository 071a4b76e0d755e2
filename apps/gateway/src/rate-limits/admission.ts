import { Injectable } from '@nestjs/common';
import { createHmac, randomBytes } from 'node:crypto';
import type { BlockList } from 'node:net';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '#refusal';
import { Authenticator, type OutsideCaller } from '../authentication/authenticator.js';
import { GatewaySettings } from '../settings.js';
import { clientOf, type Source } from './client-address.js';

/** In calls that succeed, of which a pool of runners that enrols from one address makes many. */
const COST_OF_FAILURE = 10;

interface Arrival {
  method: { name: string };
  authorization?: string;
  source?: Source;
}

/**
 * Says who is calling, unless they call too often. Each replica counts for itself, in memory.
 * A good token is never counted against its address, which it may share with a noisy client.
 */
@Injectable()
export class Admission {
  private readonly proxies: BlockList;
  private readonly strangers: RateLimiterMemory;
  private readonly keys: RateLimiterMemory;
  private readonly salt = randomBytes(16);

  constructor(
    private readonly authenticator: Authenticator,
    settings: GatewaySettings,
  ) {
    const limiter = (points: number) => new RateLimiterMemory({ points, duration: 60 });
    this.proxies = settings.TRUSTED_PROXIES;
    this.strangers = limiter(settings.SIGN_IN_RATE_LIMIT * COST_OF_FAILURE);
    this.keys = limiter(settings.KEY_RATE_LIMIT);
  }

  async admit(call: Arrival): Promise<OutsideCaller> {
    const caller = await this.authenticator.identify(call.authorization).catch(async (error) => {
      if (error instanceof Refusal && error.code === 'UNAUTHENTICATED') {
        const cause = 'This token is not good, and too many such have come from your address';
        await spend(this.strangers, this.counter(call, 'token'), cause, COST_OF_FAILURE);
      }
      throw error;
    });
    if (caller.kind === 'nobody') {
      const cause = 'Too many calls without a login have come from your address';
      await spend(this.strangers, this.counter(call, call.method.name), cause);
    } else if (caller.kind === 'key') {
      const cause = `This key has made its ${this.keys.points} calls for this minute`;
      await spend(this.keys, caller.id, cause);
    }
    return caller;
  }

  /** Call it when a service has refused a call without a token. An outage is nobody's failure. */
  async refused(call: Arrival, error: unknown): Promise<void> {
    if (!(error instanceof Refusal) || error.retryable) return;
    await this.strangers.penalty(this.counter(call, call.method.name), COST_OF_FAILURE - 1);
  }

  addressOf({ source = {} }: Arrival): string {
    return clientOf(source, this.proxies);
  }

  /** One of 65,536, however many addresses call. The salt keeps anyone from aiming at another's. */
  private counter(call: Arrival, subject: string): number {
    const client = this.addressOf(call);
    return createHmac('sha256', this.salt).update(`${client} ${subject}`).digest().readUInt16BE();
  }
}

async function spend(limiter: RateLimiterMemory, key: string | number, cause: string, points = 1) {
  try {
    await limiter.consume(key, points);
  } catch (over) {
    if (!(over instanceof RateLimiterRes)) throw over;
    const seconds = Math.ceil(over.msBeforeNext / 1000);
    throw new Refusal(
      'RESOURCE_EXHAUSTED',
      'RATE_LIMIT',
      `${cause}; try again in ${seconds} s.`,
      seconds,
    );
  }
}
