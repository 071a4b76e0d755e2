import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { Login } from '#contracts/gateway/v1/login';
import { Database, type Transaction } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#refusal';
import { noteUse } from '../authentication/note-use.js';
import { PersonRow } from '../people/person.entity.js';
import { lockActive } from '../people/person.queries.js';
import { GatewaySettings } from '../settings.js';
import { SignOnSettings } from '../sso/sign-on.settings.js';
import { LoginLinkRow, LoginRow } from './login.entity.js';

const DAY_MS = 24 * 3_600_000;

type Terms = Pick<LoginRow, 'tokenHash' | 'device'>;

/** People's logins. */
@Injectable()
export class Logins {
  /** People come in through a provider. */
  readonly bySignOn: boolean;
  private readonly lifetimeMs: number;

  constructor(
    private readonly database: Database,
    signOn: SignOnSettings,
    settings: GatewaySettings,
  ) {
    this.bySignOn = signOn.issuer !== undefined;
    // The provider is asked only at a sign-in, so this is how long its word is taken.
    this.lifetimeMs = settings.LOGIN_LIFETIME_MS ?? (this.bySignOn ? 7 : 30) * DAY_MS;
  }

  async create(tx: Transaction, personId: string, device = 'Browser'): Promise<Login> {
    const token = newToken('login');
    await lockActive(tx, personId);
    await tx.update(PersonRow, personId, { signInTime: new Date() });
    const expireTime = await this.insert(tx, personId, { tokenHash: hashToken(token), device });
    return { token, expireTime };
  }

  /** A login on another's word. With single sign-on it ends with that one, so no chain outlasts it. */
  async derive(tx: Transaction, caller: CallerOf<'person'>, terms: Terms): Promise<Date> {
    await lockActive(tx, caller.id);
    const parent = await tx.findOneBy(LoginRow, { id: caller.login });
    if (!parent) throw this.ended();
    return this.insert(tx, caller.id, terms, this.bySignOn ? parent.expireTime : undefined);
  }

  /** One statement, since every call of every person waits for it. */
  async holderOf(token: string): Promise<CallerOf<'person'>> {
    const [person] = await this.database.manager.query<CallerOf<'person'>[]>(
      `${noteUse('login')}
       SELECT 'person' AS kind, person.id, name, admin, login.id AS login,
              (SELECT coalesce(json_object_agg(project, role), '{}')
                 FROM membership WHERE person_id = person.id) AS roles
         FROM login JOIN person ON person.id = login.person_id
        WHERE token_hash = $1 AND expire_time > $2`,
      [hashToken(token), new Date()],
    );
    if (!person) throw this.ended();
    return person;
  }

  private async insert(tx: Transaction, personId: string, terms: Terms, until?: Date) {
    const expireTime = until ?? new Date(Date.now() + this.lifetimeMs);
    await tx.insert(LoginRow, { ...terms, id: randomUUID(), personId, expireTime });
    return expireTime;
  }

  private ended(): Refusal {
    const sentence =
      'Your login has ended; in a browser sign in again, and in a terminal run `yardmaster login`.';
    return new Refusal('UNAUTHENTICATED', 'LOGIN_ENDED', sentence);
  }
}

/** Their unused links too. */
export async function endLogins(tx: Transaction, personId: string): Promise<void> {
  await tx.delete(LoginLinkRow, { personId });
  await tx.delete(LoginRow, { personId });
}
