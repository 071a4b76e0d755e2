import { Injectable } from '@nestjs/common';
import { MoreThan, Raw } from 'typeorm';
import type { Login } from '#contracts/gateway/v1/login';
import { Database, type Transaction } from '#database';
import { type Role, ROLES } from '#identity';
import { Refusal } from '#refusal';
import { redeemInvitation } from '../invitations/invitation.service.js';
import { redeemLink } from '../logins/login-link.service.js';
import { LoginEntity } from '../logins/login.entity.js';
import { LoginService } from '../logins/login.service.js';
import { grantRole, setGroupRoles } from '../members/member-queries.js';
import { MembershipEntity } from '../members/membership.entity.js';
import { AccessChangeService } from '../people/access-change.service.js';
import { toValidName } from '../people/name.js';
import { createPersonWithFreeName, lockActive } from '../people/person-queries.js';
import { PersonEntity } from '../people/person.entity.js';
import { GatewaySettings } from '../settings.js';
import type { Account } from './identity-provider.service.js';
import type { Purpose } from './ticket.service.js';

/** Maps an account at the identity provider to a person, and decides whether they may sign in. */
@Injectable()
export class AccountService {
  constructor(
    private readonly database: Database,
    private readonly settings: GatewaySettings,
    private readonly logins: LoginService,
    private readonly accessChanges: AccessChangeService,
  ) {}

  async signIn(account: Account, purpose: Purpose): Promise<Login> {
    const { issuer, subject, name = subject } = account;
    const { listed, admin, roles } = grantsOf(account.groups, this.settings.groupRoles);
    const admitted = listed || this.settings.groupRoles.size === 0;

    const login = await this.database.transaction(async (tx) => {
      // Two first sign-ins at once must not make two people.
      await tx.lock(`account ${subject}`);
      const known = await this.personOf(tx, account, purpose);
      const { invitationCode } = purpose;
      const invitation = invitationCode ? await redeemInvitation(tx, invitationCode) : undefined;
      if (!known && !invitation) {
        await mustHaveNoNamesake(tx, name, this.settings);
        if (!admitted) return undefined;
      }
      const id = known?.id ?? (await createPersonWithFreeName(tx, name));
      await tx.update(PersonEntity, id, { issuer, subject, adminByGroup: admin });
      await setGroupRoles(tx, id, roles);
      if (invitation) await grantRole(tx, invitation.project, id, invitation.role);

      const person = await this.accessChanges.publish(tx, id);
      const hasAccess = person.admin || (await tx.existsBy(MembershipEntity, { personId: id }));
      // The refusal is thrown after the commit, so that roles from former groups stay removed.
      return admitted || hasAccess ? this.logins.create(tx, id) : undefined;
    });
    if (login) return login;
    const lack = this.settings.listsDomains ? 'group or verified e-mail domain' : 'group';
    const sentence = `The account ${toValidName(name)} is in no ${lack} that is let in here, and in no project; use another account, or ask a project's owner for an invitation.`;
    throw new Refusal('PERMISSION_DENIED', 'NOT_ADMITTED', sentence);
  }

  /** Returns the person who has this account, or who is linking it now. */
  private async personOf(tx: Transaction, { issuer, subject }: Account, purpose: Purpose) {
    const holder = await tx.findOneBy(PersonEntity, { issuer, subject });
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
  if (linkCode) return redeemLink(tx, linkCode);
  if (!id) return undefined;
  const login = await tx.findOneBy(LoginEntity, { id, expireTime: MoreThan(new Date()) });
  if (login) return lockActive(tx, login.personId);
  const sentence =
    'Your login ended before the account was linked; ask an admin for a recovery link.';
  throw new Refusal('FAILED_PRECONDITION', 'LOGIN_ENDED', sentence);
}

/**
 * Refuses a new account with the name of a person who has no linked account. It is probably theirs,
 * and a duplicate would lack their cards or escape a deactivation. A name is too weak to link by.
 */
async function mustHaveNoNamesake(tx: Transaction, name: string, settings: GatewaySettings) {
  const called = Raw((column) => `lower(${column}) = lower(:name)`, { name: toValidName(name) });
  const namesake = await tx.findOneBy(PersonEntity, { name: called });
  if (!namesake || settings.isLinked(namesake)) return;
  const way = namesake.operator
    ? 'sign in with a link and link your account under Logins'
    : 'link your account in a browser where you are still signed in, or ask an admin for a recovery link';
  const remedy = namesake.deactivated ? 'ask an admin' : way;
  const sentence = `Somebody here is already called ${namesake.name}; if that is you, ${remedy}, and if not, ask a project's owner for an invitation.`;
  throw new Refusal('ALREADY_EXISTS', 'NAME_TAKEN', sentence);
}

/** What a person's groups give them. */
interface Grants {
  /** True if one of the groups is listed in the settings, even with no role. */
  listed: boolean;
  admin: boolean;
  /** The role in each project, by project key. */
  roles: Map<string, Role>;
}

function grantsOf(groups: string[], table: Map<string, string[]>): Grants {
  const given = groups.flatMap((group) => table.get(group) ?? []).map((one) => one.toLowerCase());
  const roles = new Map<string, Role>();
  // Go from the lowest role up, so that the highest one wins.
  for (const role of ROLES) {
    for (const [project = '', named] of given.map((one) => one.split(':'))) {
      if (named === role) roles.set(project.toUpperCase(), role);
    }
  }
  return {
    listed: groups.some((group) => table.has(group)),
    admin: given.includes('admin'),
    roles,
  };
}
