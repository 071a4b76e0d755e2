import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import type { Login, LoginLink } from '#contracts/gateway/v1/login';
import { Database } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#rpc';
import { Settings } from '#service';
import { DoorSettings } from '../door/door.settings.js';
import { PersonRow } from '../people/person.entity.js';
import { lockActive } from '../people/person.queries.js';
import { SignOnSettings } from '../sso/sign-on.settings.js';
import { LoginLinkRow } from './login.entity.js';
import { Logins } from './logins.js';

/**
 * The one-time links that lead to logins. With single sign-on they are the operator's alone, since
 * anyone else could go from link to link long after the provider had removed them.
 */
@Injectable()
export class Links {
  private readonly lifetimeMs: number;

  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
    private readonly door: DoorSettings,
    private readonly signOn: SignOnSettings,
    settings: Settings,
  ) {
    this.lifetimeMs = settings.period('LOGIN_LINK_LIFETIME', 3_600_000);
  }

  create(personId: string, maker: CallerOf<'person'>): Promise<LoginLink> {
    return this.database.transaction(async (tx) => {
      this.mustBeAllowed(await tx.findOneByOrFail(PersonRow, { id: maker.id }));
      this.mustBeAllowed(await lockActive(tx, personId));
      const code = newToken('link');
      const expireTime = new Date(Date.now() + this.lifetimeMs);
      await tx.insert(LoginLinkRow, { codeHash: hashToken(code), personId, expireTime });
      return { url: this.door.link('sign-in', code), expireTime };
    });
  }

  /** Of two who use a link at once, the second waits for the first and then deletes nothing. */
  use(code: string): Promise<Login> {
    return this.database.transaction(async (tx) => {
      const where = { codeHash: hashToken(code), expireTime: MoreThan(new Date()) };
      const link = await tx.findOneBy(LoginLinkRow, where);
      if (link) this.mustBeAllowed(await lockActive(tx, link.personId));
      if (!link || !(await tx.delete(LoginLinkRow, where)).affected) {
        const sentence =
          'This sign-in link has been used or has expired; get another from `yardmaster login-link` or from an admin.';
        throw new Refusal('UNAUTHENTICATED', 'BAD_LINK', sentence);
      }
      return this.logins.create(tx, link.personId);
    });
  }

  private mustBeAllowed({ operator }: PersonRow): void {
    if (operator || !this.signOn.issuer) return;
    const sentence = `With single sign-on only the operator has sign-in links; sign in at ${this.door.publicUrl.origin}.`;
    throw new Refusal('FAILED_PRECONDITION', 'SIGN_ON_ONLY', sentence);
  }
}
