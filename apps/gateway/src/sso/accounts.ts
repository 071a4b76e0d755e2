import { Injectable } from '@nestjs/common';
import { MoreThan, Raw } from 'typeorm';
import type { Login } from '#contracts/gateway/v1/login';
import { Database, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { spendInvitation } from '../invitations/invitation.service.js';
import { spendLink } from '../logins/links.js';
import { LoginRow } from '../logins/login.entity.js';
import { Logins } from '../logins/logins.js';
import { grantRole } from '../members/member.queries.js';
import { MembershipRow } from '../members/membership.entity.js';
import { createPersonCalledLike } from '../people/create-person.js';
import { fittedName } from '../people/name.js';
import { PersonRow } from '../people/person.entity.js';
import { lockActive } from '../people/person.queries.js';
import { Standing } from '../people/standing.js';
import { grantsOf, setGroupRoles } from './group-roles.js';
import type { Account } from './identity-provider.js';
import { SignOnSettings } from './sign-on.settings.js';
import type { Purpose } from './tickets.js';

/** Says which person an account at the provider is, and whether they may come in. */
@Injectable()
export class Accounts {
  constructor(
    private readonly database: Database,
    private readonly settings: SignOnSettings,
    private readonly logins: Logins,
    private readonly standing: Standing,
  ) {}

  async signIn(account: Account, purpose: Purpose): Promise<Login> {
    const { issuer, subject, name = subject } = account;
    const { listed, admin, roles } = grantsOf(account.groups, this.settings.roles);
    const welcome = listed || this.settings.roles.size === 0;

    const login = await this.database.transaction(async (tx) => {
      // Two first sign-ins at once must not make two people.
      await tx.lock(`account ${subject}`);
      const known = await this.personOf(tx, account, purpose);
      const { invitationCode } = purpose;
      const invitation = invitationCode ? await spendInvitation(tx, invitationCode) : undefined;
      if (!known && !invitation) {
        await mustBeNewcomer(tx, name, this.settings);
        if (!welcome) return undefined;
      }
      const id = known?.id ?? (await createPersonCalledLike(tx, name));
      await tx.update(PersonRow, id, { issuer, subject, adminByGroup: admin });
      await setGroupRoles(tx, id, roles);
      if (invitation) await grantRole(tx, invitation.project, id, invitation.role);

      const person = await this.standing.changed(tx, id);
      const belongs = person.admin || (await tx.existsBy(MembershipRow, { personId: id }));
      // Not thrown, so that somebody who has left their groups loses what those gave them.
      return welcome || belongs ? this.logins.create(tx, id) : undefined;
    });
    if (login) return login;
    const lack = this.settings.listsDomains ? 'group or verified e-mail domain' : 'group';
    const sentence = `The account ${fittedName(name)} is in no ${lack} that is let in here, and in no project; use another account, or ask a project's owner for an invitation.`;
    throw new Refusal('PERMISSION_DENIED', 'NOT_ADMITTED', sentence);
  }

  /** The account's person, or the one who is linking it. */
  private async personOf(tx: Transaction, { issuer, subject }: Account, purpose: Purpose) {
    const holder = await tx.findOneBy(PersonRow, { issuer, subject });
    const linker = await linkerOf(tx, purpose);
    if (!linker) return holder && lockActive(tx, holder.id);
    if (holder?.id === linker.id) return linker;
    if (holder) {
      const sentence = `This account already belongs to ${holder.name}; if that is you too, ask an admin to merge ${holder.name} into ${linker.name}.`;
      throw new Refusal('ALREADY_EXISTS', 'ACCOUNT_TAKEN', sentence);
    }
    if (!this.settings.isLinked(linker)) return linker;
    const sentence = `${linker.name} has linked another account already; sign in with that one.`;
    throw new Refusal('ALREADY_EXISTS', 'LINKED', sentence);
  }
}

async function linkerOf(tx: Transaction, { login: id, linkCode }: Purpose) {
  if (linkCode) return spendLink(tx, linkCode);
  if (!id) return undefined;
  const login = await tx.findOneBy(LoginRow, { id, expireTime: MoreThan(new Date()) });
  if (login) return lockActive(tx, login.personId);
  const sentence =
    'Your login ended before the account was linked; ask an admin for a recovery link.';
  throw new Refusal('FAILED_PRECONDITION', 'LOGIN_ENDED', sentence);
}

/**
 * A name proves nothing, so it links no account. But someone with the name of a person who has no
 * account is probably that person, and as a second one would lack their cards or escape a deactivation.
 */
async function mustBeNewcomer(tx: Transaction, name: string, settings: SignOnSettings) {
  const called = Raw((column) => `lower(${column}) = lower(:name)`, { name: fittedName(name) });
  const namesake = await tx.findOneBy(PersonRow, { name: called });
  if (!namesake || settings.isLinked(namesake)) return;
  const way = namesake.operator
    ? 'sign in with a link and link your account under Logins'
    : 'link your account in a browser where you are still signed in, or ask an admin for a recovery link';
  const remedy = namesake.deactivated ? 'ask an admin' : way;
  const sentence = `Somebody here is already called ${namesake.name}; if that is you, ${remedy}, and if not, ask a project's owner for an invitation.`;
  throw new Refusal('ALREADY_EXISTS', 'NAME_TAKEN', sentence);
}
