import * as api from '#contracts/gateway/v1/people';
import { Database, type Transaction } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { KeyEntity } from '../keys/key.entity.js';
import { LoginLinkService } from '../logins/login-link.service.js';
import { endLogins } from '../logins/login.service.js';
import { AccessChangeService } from '../people/access-change.service.js';
import { findPerson, lockPerson } from '../people/person-queries.js';
import { PersonEntity } from '../people/person.entity.js';
import { GatewaySettings } from '../settings.js';
import { ChatLinkService } from '../telegram/chat-link.service.js';
import { mergePeople } from './merge-people.js';

@Serves(api.PersonServiceDefinition)
export class PersonController implements Handlers<api.PersonServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly links: LoginLinkService,
    private readonly chats: ChatLinkService,
    private readonly accessChanges: AccessChangeService,
    private readonly settings: GatewaySettings,
  ) {}

  @Allow({ person: 'admin' })
  async listPeople(request: api.ListPeopleRequest) {
    const page = readPage(request);
    const rows = await this.database.manager
      .createQueryBuilder(PersonEntity, 'person')
      .where('lower(name) > lower(:after)', { after: page.after ?? '' })
      .orderBy('lower(name)')
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, ({ name }) => name);
    return { people: items.map((row) => this.personOf(row)), nextPageToken };
  }

  @Allow({ person: 'admin' })
  async createRecoveryLink({ person }: api.CreateRecoveryLinkRequest, caller: CallerOf<'person'>) {
    return this.links.create((await findPerson(this.database.manager, person)).id, caller);
  }

  @Allow({ person: 'admin' })
  setAdmin({ person, admin }: api.SetAdminRequest) {
    return this.change(person, async (tx, found) => {
      if (!admin) mustNotBeOperator(found);
      if (!admin && found.adminByGroup && !found.adminByHand) {
        const sentence = `${found.name} is an admin through a group; take them out of it at the identity provider, then sign them out.`;
        throw new Refusal('FAILED_PRECONDITION', 'BY_GROUP', sentence);
      }
      await tx.update(PersonEntity, { id: found.id }, { adminByHand: admin });
    });
  }

  @Allow({ person: 'admin' })
  signOutPerson({ person }: api.SignOutPersonRequest) {
    return this.change(person, (tx, { id }) => endLogins(tx, id));
  }

  @Allow({ person: 'admin' })
  deactivatePerson({ person }: api.DeactivatePersonRequest) {
    return this.change(person, async (tx, found) => {
      mustNotBeOperator(found);
      await tx.update(PersonEntity, { id: found.id }, { deactivated: true });
      await this.revokeAccess(tx, found.id);
    });
  }

  @Allow({ person: 'admin' })
  reactivatePerson({ person }: api.ReactivatePersonRequest) {
    return this.change(person, (tx, { id }) =>
      tx.update(PersonEntity, { id }, { deactivated: false }),
    );
  }

  @Allow({ person: 'admin' })
  mergePeople({ person, into }: api.MergePeopleRequest, caller: CallerOf<'person'>) {
    return this.database.transaction(async (tx) => {
      // Two merges in opposite directions would otherwise deadlock.
      await tx.lock('merging people');
      const gone = await lockPerson(tx, (await findPerson(tx, person)).id);
      const kept = await lockPerson(tx, (await findPerson(tx, into)).id);
      mustProtectOperator(gone, kept, caller);
      await mergePeople(tx, gone, kept);
      if (kept.deactivated) await this.revokeAccess(tx, kept.id);
      return this.personOf(await this.accessChanges.publish(tx, kept.id));
    });
  }

  private personOf(row: PersonEntity): api.Person {
    return { ...row, singleSignOn: this.settings.isLinked(row) };
  }

  private async revokeAccess(tx: Transaction, id: string): Promise<void> {
    await endLogins(tx, id);
    await this.chats.unlink(id, tx);
    await tx.delete(KeyEntity, { creatorId: id, installation: false });
  }

  private change(person: string, work: (tx: Transaction, found: PersonEntity) => Promise<unknown>) {
    return this.database.transaction(async (tx) => {
      const { id } = await findPerson(tx, person);
      await work(tx, await lockPerson(tx, id));
      return this.personOf(await this.accessChanges.publish(tx, id));
    });
  }
}

/** A merge must not turn an admin into the operator, whom no other admin can deactivate. */
function mustProtectOperator(
  gone: PersonEntity,
  kept: PersonEntity,
  caller: CallerOf<'person'>,
): void {
  if (!gone.operator && (!kept.operator || kept.id === caller.id)) return;
  const sentence = gone.operator
    ? `${gone.name} is the operator, and must be the one who stays; merge the other way round.`
    : `Only ${kept.name}, the operator, can merge somebody into the operator; ask them.`;
  throw new Refusal('FAILED_PRECONDITION', 'OPERATOR', sentence);
}

/** The operator stays an active admin, so the installation can never lock everybody out. */
function mustNotBeOperator({ operator, name }: PersonEntity): void {
  if (!operator) return;
  const sentence = `${name} is the operator, whom the server's own CLI acts as, and stays an admin; sign them out everywhere instead.`;
  throw new Refusal('FAILED_PRECONDITION', 'OPERATOR', sentence);
}
