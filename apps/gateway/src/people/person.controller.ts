import {
  type CreateRecoveryLinkRequest,
  type ListPeopleRequest,
  PersonServiceDefinition,
} from '#contracts/gateway/v1/people';
import { Database } from '#database';
import { pageOf, readPage, Refusal } from '#rpc';
import { Allow, type Handlers, Serves } from '#service';
import { Logins } from '../logins/logins.js';
import { PersonRow } from './person.entity.js';

@Serves(PersonServiceDefinition)
export class PersonController implements Handlers<PersonServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
  ) {}

  @Allow({ person: 'admin' })
  async listPeople(request: ListPeopleRequest) {
    const page = readPage(request);
    const rows = await this.people()
      .where('lower(name) > lower(:after)', { after: page.after ?? '' })
      .orderBy('lower(name)')
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, ({ name }) => name);
    return { people: items, nextPageToken };
  }

  @Allow({ person: 'admin' })
  async createRecoveryLink({ person }: CreateRecoveryLinkRequest) {
    const found = await this.people()
      .where('id = :person OR lower(name) = lower(:person)', { person })
      .orderBy('id = :person', 'DESC')
      .getOne();
    if (!found) {
      const sentence = `Nobody here is called "${person}"; check the name, or invite them to a project.`;
      throw new Refusal('NOT_FOUND', 'NO_PERSON', sentence);
    }
    return this.logins.createLink(found.id);
  }

  private people() {
    return this.database.manager.createQueryBuilder(PersonRow, 'person');
  }
}
