import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { Database } from '#database';
import { type Caller, hashToken, tokenKind } from '#identity';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { Logger } from '#telemetry';
import type { KeyRow } from '../keys/key.entity.js';
import { Logins } from '../logins/logins.js';
import { Delegation, hasNone, MAKER, type Maker } from '../people/delegation.js';
import { noteUse } from './note-use.js';

/** No token proves a service: only the holders of the encryption key can be one. */
export type OutsideCaller = Exclude<Caller, { kind: 'service' }>;

/** Finds out who is calling. Nothing is cached, so a revocation holds from the next call on. */
@Injectable()
export class Authenticator {
  private readonly asked = new Map<string, Promise<OutsideCaller>>();

  constructor(
    private readonly logins: Logins,
    private readonly delegation: Delegation,
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly logger: Logger,
  ) {}

  /** Refuses with UNAUTHENTICATED only if the token is known to be bad, since callers then drop it. */
  async identify(authorization: string | undefined): Promise<OutsideCaller> {
    if (!authorization) return { kind: 'nobody' };
    try {
      return await this.holderOf(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');
    } catch (err) {
      if (isVerdict(err)) throw err;
      if (err instanceof Refusal) throw new Refusal('UNAVAILABLE', err.reason, err.message);
      this.logger.error({ err }, 'A token could not be checked');
      const sentence = 'The gateway cannot read its database to check your token; try again.';
      throw new Refusal('UNAVAILABLE', 'UNREACHABLE', sentence);
    }
  }

  private holderOf(token: string): Promise<OutsideCaller> {
    switch (tokenKind(token)) {
      case 'login':
        return this.logins.holderOf(token);
      case 'key':
        return this.key(token);
      case 'runner':
        return this.shared(token, () => this.runner(token));
      case 'round':
        return this.shared(token, () => this.round(token));
      default: {
        const sentence =
          'The authorization header holds no login or key; send "Bearer TOKEN", with a token from `yardmaster key create`.';
        throw new Refusal('UNAUTHENTICATED', 'BAD_TOKEN', sentence);
      }
    }
  }

  /** A runner makes several calls at once as a job starts, and one question serves them all. */
  private shared(token: string, ask: () => Promise<OutsideCaller>): Promise<OutsideCaller> {
    const answer = this.asked.get(token) ?? ask().finally(() => this.asked.delete(token));
    this.asked.set(token, answer);
    return answer;
  }

  private async key(token: string): Promise<OutsideCaller> {
    const now = new Date();
    const [key] = await this.database.manager.query<(KeyRow & { maker: Maker | null })[]>(
      `${noteUse('api_key')}
       SELECT id, name, project, role, starts_work AS "startsWork", expire_time AS "expireTime",
              CASE WHEN NOT installation THEN ${MAKER} END AS maker
         FROM api_key WHERE token_hash = $1`,
      [hashToken(token), now],
    );
    if (!key) {
      const sentence =
        'This key is unknown or revoked, or has a new token; make another with `yardmaster key create`.';
      throw new Refusal('UNAUTHENTICATED', 'BAD_KEY', sentence);
    }
    if (key.expireTime && key.expireTime <= now) {
      const sentence = `This key expired at ${key.expireTime.toISOString()}; make another with \`yardmaster key create\`.`;
      throw new Refusal('UNAUTHENTICATED', 'KEY_EXPIRED', sentence);
    }
    const { id, name, startsWork, maker } = key;
    const rights = this.delegation.rightsOf(key, maker);
    if (hasNone(rights)) {
      const sentence = `This key has stopped, because ${rights.cause}; an owner can take it over with \`yardmaster key take-over ${id}\`.`;
      throw new Refusal('UNAUTHENTICATED', 'KEY_STOPPED', sentence);
    }
    return { kind: 'key', id, name, startsWork, roles: rights.roles, maker: maker?.id };
  }

  private async runner(credential: string): Promise<OutsideCaller> {
    const fleet = this.peers.client(FleetServiceDefinition);
    const { id, name, allowedProjects, allowedTags } = await fleet.verifyRunner({ credential });
    return { kind: 'runner', id, name, projects: allowedProjects, tags: allowedTags };
  }

  private async round(token: string): Promise<OutsideCaller> {
    const queue = this.peers.client(QueueServiceDefinition);
    const { id, job, project, card } = await queue.verifyAttemptToken({ token });
    return { kind: 'round', id: job, attempt: id, project, card };
  }
}

/** UNSIGNED is about the gateway's own signature, which says nothing of the token. */
function isVerdict(error: unknown): boolean {
  return (
    error instanceof Refusal && error.code === 'UNAUTHENTICATED' && error.reason !== 'UNSIGNED'
  );
}
