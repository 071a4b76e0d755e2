import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { Database, queryPrepared } from '#database';
import { type Caller, type CallerOf, hashToken, tokenKind } from '#identity';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { Logger } from '#telemetry';
import type { KeyEntity } from '../keys/key.entity.js';
import { DelegationService, hasNoRights, type Maker, MAKER } from '../people/delegation.service.js';
import { ROLES_OF_PERSON } from '../people/person-queries.js';

/** A caller that a token can identify. A service needs the encryption key instead. */
export type ExternalCaller = Exclude<Caller, { kind: 'service' }>;

/** Identifies callers by token. No answer is kept, so a revocation applies to the next lookup. */
@Injectable()
export class Authenticator {
  private readonly pending = new Map<string, Promise<ExternalCaller>>();

  constructor(
    private readonly delegation: DelegationService,
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly logger: Logger,
  ) {}

  /** Throws UNAUTHENTICATED only for a token that is known to be bad, as clients then discard it. */
  async identify(authorization: string | undefined): Promise<ExternalCaller> {
    if (!authorization) return { kind: 'nobody' };
    try {
      return await this.callerOf(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');
    } catch (err) {
      if (isTokenRejection(err)) throw err;
      if (err instanceof Refusal) throw new Refusal('UNAVAILABLE', err.reason, err.message);
      this.logger.error({ err }, 'A token could not be checked');
      const sentence = 'The gateway cannot read its database to check your token; try again.';
      throw new Refusal('UNAVAILABLE', 'UNREACHABLE', sentence);
    }
  }

  private callerOf(token: string): Promise<ExternalCaller> {
    switch (tokenKind(token)) {
      case 'login':
        return this.person(token);
      case 'key':
        return this.key(token);
      case 'runner':
        return this.runner(token);
      case 'round':
        return this.sharedRound(token);
      default: {
        const sentence =
          'The authorization header holds no login or key; send "Bearer TOKEN", with a token from `yardmaster key create`.';
        throw new Refusal('UNAUTHENTICATED', 'BAD_TOKEN', sentence);
      }
    }
  }

  /** This is a single statement, because every call by a person waits for it. */
  private async person(token: string): Promise<CallerOf<'person'>> {
    const [person] = await queryPrepared<CallerOf<'person'>>(
      this.database.manager,
      `${recordUse('login')}
       SELECT 'person' AS kind, person.id, name, admin, login.id AS login, ${ROLES_OF_PERSON} AS roles
         FROM login JOIN person ON person.id = login.person_id
        WHERE token_hash = $1 AND expire_time > $2`,
      [hashToken(token), new Date()],
    );
    if (!person) throw loginEnded();
    return person;
  }

  private async key(token: string): Promise<ExternalCaller> {
    const now = new Date();
    const [key] = await this.database.manager.query<(KeyEntity & { maker: Maker | null })[]>(
      `${recordUse('api_key')}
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
    if (hasNoRights(rights)) {
      const sentence = `This key has stopped, because ${rights.cause}; an owner can take it over with \`yardmaster key take-over ${id}\`.`;
      throw new Refusal('UNAUTHENTICATED', 'KEY_STOPPED', sentence);
    }
    return { kind: 'key', id, name, startsWork, roles: rights.roles, maker: maker?.id };
  }

  private async runner(credential: string): Promise<ExternalCaller> {
    const fleet = this.peers.client(FleetServiceDefinition);
    const { id, name, allowedProjects, allowedTags } = await fleet.verifyRunner({ credential });
    return { kind: 'runner', id, name, projects: allowedProjects, tags: allowedTags };
  }

  /** A round makes several calls at once as it starts, and they share one lookup. */
  private sharedRound(token: string): Promise<ExternalCaller> {
    const answer =
      this.pending.get(token) ?? this.round(token).finally(() => this.pending.delete(token));
    this.pending.set(token, answer);
    return answer;
  }

  private async round(token: string): Promise<ExternalCaller> {
    const queue = this.peers.client(QueueServiceDefinition);
    const { id, job, project, card, kind } = await queue.verifyAttemptToken({ token });
    return { kind: 'round', id: job, attempt: id, project, card, task: kind };
  }
}

export function loginEnded(): Refusal {
  const sentence =
    'Your login has ended; in a browser sign in again, and in a terminal run `yardmaster login`.';
  return new Refusal('UNAUTHENTICATED', 'LOGIN_ENDED', sentence);
}

/** UNSIGNED means that the peer rejected the gateway's own signature, not the caller's token. */
function isTokenRejection(error: unknown): boolean {
  return (
    error instanceof Refusal && error.code === 'UNAUTHENTICATED' && error.reason !== 'UNSIGNED'
  );
}

/**
 * A WITH clause that records the use of the token hash $1 at the time $2. It writes at most once a
 * minute for each token, and never waits for a lock.
 */
function recordUse(table: 'login' | 'api_key'): string {
  return `WITH used AS (
    UPDATE ${table} SET last_use_time = $2 WHERE id = (
      SELECT id FROM ${table}
       WHERE token_hash = $1 AND coalesce(expire_time, 'infinity') > $2
         AND coalesce(last_use_time, '-infinity') < $2::timestamptz - interval '1 minute'
         FOR UPDATE SKIP LOCKED))`;
}
