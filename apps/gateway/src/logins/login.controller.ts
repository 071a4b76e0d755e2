import {
  LoginServiceDefinition,
  type SignInOperatorRequest,
  type SignInRequest,
} from '#contracts/gateway/v1/login';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { Revocations } from '../authentication/revocations.js';
import { createPerson } from '../people/create-person.js';
import { PersonRow } from '../people/person.entity.js';
import { LoginRow } from './login.entity.js';
import { Logins } from './logins.js';

@Serves(LoginServiceDefinition)
export class LoginController implements Handlers<LoginServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly logins: Logins,
    private readonly revocations: Revocations,
  ) {}

  @Allow({ person: true })
  createLoginLink(_request: unknown, caller: CallerOf<'person'>) {
    return this.logins.createLink(caller.id);
  }

  @Allow({ nobody: true, person: true })
  signIn({ code }: SignInRequest) {
    return this.logins.useLink(code);
  }

  @Allow({ person: true })
  async signOut(_request: unknown, caller: CallerOf<'person'>) {
    await this.database.manager.delete(LoginRow, { id: caller.login });
    this.revocations.announce(caller.id);
  }

  @Allow({ person: true, key: true })
  getCaller(_request: unknown, caller: CallerOf<'person' | 'key'>) {
    const { kind, id, name, roles } = caller;
    return { kind, id, name, roles, admin: kind === 'person' && caller.admin };
  }

  @Allow(servicesOnly)
  signInOperator({ name }: SignInOperatorRequest) {
    return this.database.transaction(async (tx) => {
      // Two first calls at once must not make two admins.
      await tx.query('LOCK TABLE person IN SHARE ROW EXCLUSIVE MODE');
      const first = await tx.findOne(PersonRow, {
        where: { admin: true },
        order: { createTime: 'ASC' },
      });
      const id = first?.id ?? (await createPerson(tx, { name: name || 'admin', admin: true }));
      return this.logins.create(tx, id);
    });
  }
}
