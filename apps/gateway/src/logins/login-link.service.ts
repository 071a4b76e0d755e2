import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import type { Login, LoginLink, SignInRequest } from '#contracts/gateway/v1/login';
import { Database, type Transaction } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { Refusal } from '#refusal';
import { lockActive } from '../people/person-queries.js';
import { PersonEntity } from '../people/person.entity.js';
import { GatewaySettings } from '../settings.js';
import { LoginLinkEntity } from './login.entity.js';
import { LoginService } from './login.service.js';

/**
 * Creates and redeems one-time sign-in links. With single sign-on only the operator's links sign in
 * directly, since anyone else could chain links long after the provider had removed them. A link
 * for a person with no account at the provider leads through the provider, and links one.
 */
@Injectable()
export class LoginLinkService {
  constructor(
    private readonly database: Database,
    private readonly logins: LoginService,
    private readonly settings: GatewaySettings,
  ) {}

  create(personId: string, maker: CallerOf<'person'>): Promise<LoginLink> {
    return this.database.transaction(async (tx) => {
      const person = await lockActive(tx, personId);
      const own = personId === maker.id;
      const allowed = person.operator ? own : !own && !this.settings.isLinked(person);
      if (this.settings.OIDC_ISSUER && !allowed) throw this.signOnOnly(person);
      const code = newToken('link');
      const expireTime = new Date(Date.now() + this.settings.LOGIN_LINK_LIFETIME_MS);
      const creatorId = own ? null : maker.id;
      await tx.insert(LoginLinkEntity, {
        codeHash: hashToken(code),
        personId,
        creatorId,
        expireTime,
      });
      return { url: this.settings.link('sign-in', code), expireTime, person: person.name };
    });
  }

  use({ code, signedInAs }: SignInRequest): Promise<Login> {
    return this.database.transaction(async (tx) => {
      const person = await redeemLink(tx, code);
      if (signedInAs && signedInAs !== person.id) {
        const sentence = `This link is for ${person.name}, and this browser is signed in as somebody else; pass it on unused, or sign out and open it again.`;
        throw new Refusal('FAILED_PRECONDITION', 'OTHER_PERSON', sentence);
      }
      if (this.settings.OIDC_ISSUER && !person.operator) throw this.signOnOnly(person);
      return this.logins.create(tx, person.id);
    });
  }

  private signOnOnly({ name, operator }: PersonEntity): Refusal {
    const sentence = operator
      ? `With single sign-on, only ${name} makes links for ${name}; ask them.`
      : `With single sign-on, ${name} signs in through the provider, at ${this.settings.publicUrl.origin}.`;
    return new Refusal('FAILED_PRECONDITION', 'SIGN_ON_ONLY', sentence);
  }
}

/** Returns the link's person. If two use it at once, the second deletes nothing and is refused. */
export async function redeemLink(tx: Transaction, code: string): Promise<PersonEntity> {
  const where = { codeHash: hashToken(code), expireTime: MoreThan(new Date()) };
  const link = await tx.findOneBy(LoginLinkEntity, where);
  const person = link && (await lockActive(tx, link.personId));
  // A recovery link needs its maker to be an admin still, or they could return as somebody else.
  const makerIsAdmin =
    !link?.creatorId || (await tx.existsBy(PersonEntity, { id: link.creatorId, admin: true }));
  if (person && makerIsAdmin && (await tx.delete(LoginLinkEntity, where)).affected) return person;
  const sentence =
    'This sign-in link has been used or has expired; get another in the way that you got this one.';
  throw new Refusal('UNAUTHENTICATED', 'BAD_LINK', sentence);
}
