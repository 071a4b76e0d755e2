import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { LessThan, MoreThan } from 'typeorm';
import type { Login, LoginLink } from '#contracts/gateway/v1/login';
import { Database, type Transaction } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#rpc';
import { Settings } from '#service';
import { DoorSettings } from '../door/door.settings.js';
import { LoginLinkRow, LoginRow } from './login.entity.js';

const HOUR_MS = 3_600_000;

/** People's logins, and the one-time links that lead to them. */
@Injectable()
export class Logins {
  private readonly loginLifetimeMs: number;
  private readonly linkLifetimeMs: number;

  constructor(
    private readonly database: Database,
    private readonly door: DoorSettings,
    settings: Settings,
  ) {
    this.loginLifetimeMs = settings.period('LOGIN_LIFETIME', 30 * 24 * HOUR_MS);
    this.linkLifetimeMs = settings.period('LOGIN_LINK_LIFETIME', HOUR_MS);
  }

  async create(tx: Transaction, personId: string): Promise<Login> {
    const token = newToken('login');
    const expireTime = new Date(Date.now() + this.loginLifetimeMs);
    await tx.delete(LoginRow, { expireTime: LessThan(new Date()) });
    await tx.insert(LoginRow, {
      id: randomUUID(),
      tokenHash: hashToken(token),
      personId,
      expireTime,
    });
    return { token, expireTime };
  }

  async createLink(personId: string): Promise<LoginLink> {
    const { manager } = this.database;
    const code = newToken('link');
    const expireTime = new Date(Date.now() + this.linkLifetimeMs);
    await manager.delete(LoginLinkRow, { expireTime: LessThan(new Date()) });
    await manager.insert(LoginLinkRow, { codeHash: hashToken(code), personId, expireTime });
    return { url: this.door.link('sign-in', code), expireTime };
  }

  /** Of two who use a link at once, the second waits for the lock and then finds nothing. */
  useLink(code: string): Promise<Login> {
    return this.database.transaction(async (tx) => {
      const link = await tx.findOne(LoginLinkRow, {
        where: { codeHash: hashToken(code), expireTime: MoreThan(new Date()) },
        lock: { mode: 'pessimistic_write' },
      });
      if (!link) {
        const sentence =
          'This sign-in link has been used or has expired; get another from `yardmaster login-link` or from an admin.';
        throw new Refusal('UNAUTHENTICATED', 'BAD_LINK', sentence);
      }
      await tx.delete(LoginLinkRow, { codeHash: link.codeHash });
      return this.create(tx, link.personId);
    });
  }

  /** One statement, since every call of every person waits for it. */
  async holderOf(token: string): Promise<CallerOf<'person'>> {
    const [person] = await this.database.manager.query<CallerOf<'person'>[]>(
      `SELECT 'person' AS kind, person.id, name, admin, login.id AS login,
              (SELECT coalesce(json_object_agg(project, role), '{}')
                 FROM membership WHERE person_id = person.id) AS roles
         FROM login JOIN person ON person.id = login.person_id
        WHERE token_hash = $1 AND expire_time > $2`,
      [hashToken(token), new Date()],
    );
    if (person) return person;
    const sentence =
      'Your login has ended; open a new sign-in link, from `yardmaster login-link` or from an admin.';
    throw new Refusal('UNAUTHENTICATED', 'LOGIN_ENDED', sentence);
  }
}
