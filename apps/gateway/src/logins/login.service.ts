import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { Login } from '#contracts/gateway/v1/login';
import type { Transaction } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { loginEnded } from '../authentication/authenticator.service.js';
import { lockActive } from '../people/person-queries.js';
import { PersonEntity } from '../people/person.entity.js';
import { GatewaySettings } from '../settings.js';
import { LoginEntity, LoginLinkEntity } from './login.entity.js';

const DAY_MS = 24 * 3_600_000;

type Terms = Pick<LoginEntity, 'tokenHash' | 'device'>;

@Injectable()
export class LoginService {
  constructor(private readonly settings: GatewaySettings) {}

  async create(tx: Transaction, personId: string, device = 'Browser'): Promise<Login> {
    const token = newToken('login');
    await lockActive(tx, personId);
    await tx.update(PersonEntity, personId, { signInTime: new Date() });
    const expireTime = await this.insert(tx, personId, { tokenHash: hashToken(token), device });
    return { token, expireTime };
  }

  /**
   * Creates a login that the caller's login has confirmed. With single sign-on both expire
   * together, so that a chain of logins cannot outlast the first.
   */
  async derive(tx: Transaction, caller: CallerOf<'person'>, terms: Terms): Promise<Date> {
    await lockActive(tx, caller.id);
    const parent = await tx.findOneBy(LoginEntity, { id: caller.login });
    if (!parent) throw loginEnded();
    const until = this.settings.OIDC_ISSUER ? parent.expireTime : undefined;
    return this.insert(tx, caller.id, terms, until);
  }

  private async insert(tx: Transaction, personId: string, terms: Terms, until?: Date) {
    // The provider is asked only at sign-in, so this also limits how long its answer is trusted.
    const defaultMs = (this.settings.OIDC_ISSUER ? 7 : 30) * DAY_MS;
    const expireTime =
      until ?? new Date(Date.now() + (this.settings.LOGIN_LIFETIME_MS ?? defaultMs));
    await tx.insert(LoginEntity, { ...terms, id: randomUUID(), personId, expireTime });
    return expireTime;
  }
}

/** Deletes a person's logins and their unused sign-in links. */
export async function endLogins(tx: Transaction, personId: string): Promise<void> {
  await tx.delete(LoginLinkEntity, { personId });
  await tx.delete(LoginEntity, { personId });
}
