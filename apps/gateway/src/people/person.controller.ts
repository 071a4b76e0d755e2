import {
  type CreateRecoveryLinkRequest,
  type DeactivatePersonRequest,
  type ListPeopleRequest,
  type Person,
  PersonServiceDefinition,
  type ReactivatePersonRequest,
  type SetAdminRequest,
  type SignOutPersonRequest,
} from '#contracts/gateway/v1/people';
import { Database, type Transaction } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage, Refusal } from '#rpc';
import { Allow, type Handlers, Serves } from '#service';
import { Revocations } from '../authentication/revocations.js';
import { dropStrayInvitations } from '../invitations/drop-stray-invitations.js';
import { KeyRow } from '../keys/key.entity.js';
import { Links } from '../logins/links.js';
import { Logins } from '../logins/logins.js';
import { ChatLinks } from '../telegram/chat.links.js';
import { PersonRow } from './person.entity.js';
import { findPerson } from './person.queries.js';

@Serves(PersonServiceDefinition)
export class PersonController implements Handlers<PersonServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
    private readonly links: Links,
    private readonly chats: ChatLinks,
    private readonly revocations: Revocations,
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
    return { people: items.map(personOf), nextPageToken };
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
    return this.change(person, (tx, { id }) => this.logins.endAll(tx, id));
  }

  @Allow({ person: 'admin' })
  deactivatePerson({ person }: DeactivatePersonRequest) {
    return this.change(person, async (tx, found) => {
      const { id } = found;
      mustNotBeOperator(found);
      await tx.update(PersonRow, { id }, { deactivated: true });
      await this.logins.endAll(tx, id);
      await this.chats.unlink(id, tx);
      const keys = await tx.findBy(KeyRow, { creatorId: id });
      await tx.delete(KeyRow, { creatorId: id });
      tx.afterCommit(() => keys.forEach((key) => this.revocations.announce(key.id)));
    });
  }

  @Allow({ person: 'admin' })
  reactivatePerson({ person }: ReactivatePersonRequest) {
    return this.change(person, (tx, { id }) =>
      tx.update(PersonRow, { id }, { deactivated: false }),
    );
  }

  private change(person: string, work: (tx: Transaction, found: PersonRow) => Promise<unknown>) {
    return this.database.transaction(async (tx) => {
      const { id } = await findPerson(tx, person);
      const lock = { mode: 'for_no_key_update' } as const;
      await work(tx, await tx.findOneOrFail(PersonRow, { where: { id }, lock }));
      await dropStrayInvitations(tx, id);
      this.logins.recheck(tx, id);
      return personOf(await tx.findOneByOrFail(PersonRow, { id }));
    });
  }
}

/** So there is always an admin, and always a way back in. */
function mustNotBeOperator({ operator, name }: PersonRow): void {
  if (!operator) return;
  const sentence = `${name} is the operator, whom the server's own CLI acts as, and stays an admin; sign them out everywhere instead.`;
  throw new Refusal('FAILED_PRECONDITION', 'OPERATOR', sentence);
}

function personOf(row: PersonRow): Person {
  return { ...row, singleSignOn: row.subject !== null };
}
