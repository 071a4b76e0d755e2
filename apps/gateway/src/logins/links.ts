import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import type { Login, LoginLink, SignInRequest } from '#contracts/gateway/v1/login';
import { Database, type Transaction } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#refusal';
import { DoorSettings } from '../door/door.settings.js';
import { PersonRow } from '../people/person.entity.js';
import { lockActive } from '../people/person.queries.js';
import { GatewaySettings } from '../settings.js';
import { SignOnSettings } from '../sso/sign-on.settings.js';
import { LoginLinkRow } from './login.entity.js';
import { Logins } from './logins.js';

/**
 * The one-time links that lead to logins. With single sign-on only the operator's do so by themselves,
 * since anyone else could go from link to link long after the provider had removed them. A link for
 * somebody who has no account at the provider yet leads through the provider, and links one.
 */
@Injectable()
export class Links {
  private readonly lifetimeMs: number;

  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
    private readonly door: DoorSettings,
    private readonly signOn: SignOnSettings,
    settings: GatewaySettings,
  ) {
    this.lifetimeMs = settings.LOGIN_LINK_LIFETIME_MS;
  }

  create(personId: string, maker: CallerOf<'person'>): Promise<LoginLink> {
    return this.database.transaction(async (tx) => {
      const person = await lockActive(tx, personId);
      const own = personId === maker.id;
      const allowed = person.operator ? own : !own && !this.signOn.isLinked(person);
      if (this.signOn.issuer && !allowed) throw this.signOnOnly(person);
      const code = newToken('link');
      const expireTime = new Date(Date.now() + this.lifetimeMs);
      const creatorId = own ? null : maker.id;
      await tx.insert(LoginLinkRow, { codeHash: hashToken(code), personId, creatorId, expireTime });
      return { url: this.door.link('sign-in', code), expireTime, person: person.name };
    });
  }

  use({ code, signedInAs }: SignInRequest): Promise<Login> {
    return this.database.transaction(async (tx) => {
      const person = await spendLink(tx, code);
      if (signedInAs && signedInAs !== person.id) {
        const sentence = `This link is for ${person.name}, and this browser is signed in as somebody else; pass it on unused, or sign out and open it again.`;
        throw new Refusal('FAILED_PRECONDITION', 'OTHER_PERSON', sentence);
      }
      if (this.signOn.issuer && !person.operator) throw this.signOnOnly(person);
      return this.logins.create(tx, person.id);
    });
  }

  private signOnOnly({ name, operator }: PersonRow): Refusal {
    const sentence = operator
      ? `With single sign-on, only ${name} makes links for ${name}; ask them.`
      : `With single sign-on, ${name} signs in through the provider, at ${this.door.publicUrl.origin}.`;
    return new Refusal('FAILED_PRECONDITION', 'SIGN_ON_ONLY', sentence);
  }
}

/** Returns whose link it was. Of two who use it at once, the second waits and then deletes nothing. */
export async function spendLink(tx: Transaction, code: string): Promise<PersonRow> {
  const where = { codeHash: hashToken(code), expireTime: MoreThan(new Date()) };
  const link = await tx.findOneBy(LoginLinkRow, where);
  const person = link && (await lockActive(tx, link.personId));
  // Or a former admin could come back as somebody else.
  const vouched =
    !link?.creatorId || (await tx.existsBy(PersonRow, { id: link.creatorId, admin: true }));
  if (person && vouched && (await tx.delete(LoginLinkRow, where)).affected) return person;
  const sentence =
    'This sign-in link has been used or has expired; get another in the way that you got this one.';
  throw new Refusal('UNAUTHENTICATED', 'BAD_LINK', sentence);
}
