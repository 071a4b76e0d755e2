import {
  type CreateRecoveryLinkRequest,
  type DeactivatePersonRequest,
  type ListPeopleRequest,
  type MergePeopleRequest,
  type Person,
  PersonServiceDefinition,
  type ReactivatePersonRequest,
  type SetAdminRequest,
  type SignOutPersonRequest,
} from '#contracts/gateway/v1/people';
import { Database, type Transaction } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { KeyRow } from '../keys/key.entity.js';
import { Links } from '../logins/links.js';
import { endLogins } from '../logins/logins.js';
import { SignOnSettings } from '../sso/sign-on.settings.js';
import { ChatLinks } from '../telegram/chat.links.js';
import { mergePeople } from './merge-people.js';
import { PersonRow } from './person.entity.js';
import { findPerson, lockPerson } from './person.queries.js';
import { Standing } from './standing.js';

@Serves(PersonServiceDefinition)
export class PersonController implements Handlers<PersonServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly links: Links,
    private readonly chats: ChatLinks,
    private readonly standing: Standing,
    private readonly signOn: SignOnSettings,
  ) {}

  @Allow({ person: 'admin' })
  async listPeople(request: ListPeopleRequest) {
    const page = readPage(request);
    const rows = await this.database.manager
      .createQueryBuilder(PersonRow, 'person')
      .where('lower(name) > lower(:after)', { after: page.after ?? '' })
      .orderBy('lower(name)')
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, ({ name }) => name);
    return { people: items.map((row) => this.personOf(row)), nextPageToken };
  }

  @Allow({ person: 'admin' })
  async createRecoveryLink({ person }: CreateRecoveryLinkRequest, caller: CallerOf<'person'>) {
    return this.links.create((await findPerson(this.database.manager, person)).id, caller);
  }

  @Allow({ person: 'admin' })
  setAdmin({ person, admin }: SetAdminRequest) {
    return this.change(person, async (tx, found) => {
      if (!admin) mustNotBeOperator(found);
      if (!admin && found.adminByGroup && !found.adminByHand) {
        const sentence = `${found.name} is an admin through a group; take them out of it at the identity provider, then sign them out.`;
        throw new Refusal('FAILED_PRECONDITION', 'BY_GROUP', sentence);
      }
      await tx.update(PersonRow, { id: found.id }, { adminByHand: admin });
    });
  }

  @Allow({ person: 'admin' })
  signOutPerson({ person }: SignOutPersonRequest) {
    return this.change(person, (tx, { id }) => endLogins(tx, id));
  }

  @Allow({ person: 'admin' })
  deactivatePerson({ person }: DeactivatePersonRequest) {
    return this.change(person, async (tx, found) => {
      mustNotBeOperator(found);
      await tx.update(PersonRow, { id: found.id }, { deactivated: true });
      await this.shutOut(tx, found.id);
    });
  }

  @Allow({ person: 'admin' })
  reactivatePerson({ person }: ReactivatePersonRequest) {
    return this.change(person, (tx, { id }) =>
      tx.update(PersonRow, { id }, { deactivated: false }),
    );
  }

  @Allow({ person: 'admin' })
  mergePeople({ person, into }: MergePeopleRequest, caller: CallerOf<'person'>) {
    return this.database.transaction(async (tx) => {
      // Two merges in opposite directions would otherwise wait for each other.
      await tx.lock('merging people');
      const gone = await lockPerson(tx, (await findPerson(tx, person)).id);
      const kept = await lockPerson(tx, (await findPerson(tx, into)).id);
      mustLeaveOperator(gone, kept, caller);
      await mergePeople(tx, gone, kept);
      if (kept.deactivated) await this.shutOut(tx, kept.id);
      return this.personOf(await this.standing.changed(tx, kept.id));
    });
  }

  private personOf(row: PersonRow): Person {
    return { ...row, singleSignOn: this.signOn.isLinked(row) };
  }

  private async shutOut(tx: Transaction, id: string): Promise<void> {
    await endLogins(tx, id);
    await this.chats.unlink(id, tx);
    await tx.delete(KeyRow, { creatorId: id, installation: false });
  }

  private change(person: string, work: (tx: Transaction, found: PersonRow) => Promise<unknown>) {
    return this.database.transaction(async (tx) => {
      const { id } = await findPerson(tx, person);
      await work(tx, await lockPerson(tx, id));
      return this.personOf(await this.standing.changed(tx, id));
    });
  }
}

/** An admin must not become the operator, whom no other admin can shut out. */
function mustLeaveOperator(gone: PersonRow, kept: PersonRow, caller: CallerOf<'person'>): void {
  if (!gone.operator && (!kept.operator || kept.id === caller.id)) return;
  const sentence = gone.operator
    ? `${gone.name} is the operator, and must be the one who stays; merge the other way round.`
    : `Only ${kept.name}, the operator, can merge somebody into the operator; ask them.`;
  throw new Refusal('FAILED_PRECONDITION', 'OPERATOR', sentence);
}

/** So there is always an admin, and always a way back in. */
function mustNotBeOperator({ operator, name }: PersonRow): void {
  if (!operator) return;
  const sentence = `${name} is the operator, whom the server's own CLI acts as, and stays an admin; sign them out everywhere instead.`;
  throw new Refusal('FAILED_PRECONDITION', 'OPERATOR', sentence);
}
