import { MoreThan } from 'typeorm';
import * as api from '#contracts/gateway/v1/login';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { AuditTrail } from '../audit/audit-trail.service.js';
import { createPersonWithFreeName, ownOrNamed } from '../people/person-queries.js';
import { PersonEntity } from '../people/person.entity.js';
import { RevocationService } from '../people/revocation.service.js';
import { LoginLinkService } from './login-link.service.js';
import { LoginEntity } from './login.entity.js';
import { LoginService } from './login.service.js';

const AGE_ORDER = `(floor(extract(epoch FROM create_time) * 1000) || ' ' || id) COLLATE "C"`;

@Serves(api.LoginServiceDefinition)
export class LoginController implements Handlers<api.LoginServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly logins: LoginService,
    private readonly links: LoginLinkService,
    private readonly revocations: RevocationService,
    private readonly trail: AuditTrail,
  ) {}

  @Allow({ person: true })
  createLoginLink(_request: unknown, caller: CallerOf<'person'>) {
    return this.links.create(caller.id, caller);
  }

  @Allow({ nobody: true, person: true })
  signIn(request: api.SignInRequest) {
    return this.links.use(request);
  }

  @Allow({ person: true })
  async signOut(_request: unknown, caller: CallerOf<'person'>) {
    await this.database.manager.delete(LoginEntity, { id: caller.login });
    this.revocations.announce(caller.id);
  }

  @Allow({ person: true })
  async listLogins(request: api.ListLoginsRequest, caller: CallerOf<'person'>) {
    const { manager } = this.database;
    const page = readPage(request);
    const personId = await ownOrNamed(manager, caller, request.person);
    const rows = await manager
      .createQueryBuilder(LoginEntity, 'login')
      .where({ personId, expireTime: MoreThan(new Date()) })
      .andWhere(`${AGE_ORDER} > :after`, { after: page.after ?? '' })
      .orderBy(AGE_ORDER)
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, (row) => `${+row.createTime} ${row.id}`);
    const logins = items.map((row) => ({
      ...row,
      lastUseTime: row.lastUseTime ?? undefined,
      current: row.id === caller.login,
    }));
    return { logins, nextPageToken };
  }

  @Allow({ person: true })
  async revokeLogin({ login: id }: api.RevokeLoginRequest, caller: CallerOf<'person'>) {
    const { manager } = this.database;
    const found = await manager.findOneBy(LoginEntity, { id });
    if (!found || (found.personId !== caller.id && !caller.admin)) {
      const sentence = `You have no login with the id "${id}"; it may have ended already.`;
      throw new Refusal('NOT_FOUND', 'NO_LOGIN', sentence);
    }
    await manager.delete(LoginEntity, { id });
    this.revocations.announce(found.personId);
  }

  @Allow({ person: true, key: true })
  getCaller(_request: unknown, caller: CallerOf<'person' | 'key'>) {
    const { kind, id, name, roles } = caller;
    return { kind, id, name, roles, admin: kind === 'person' && caller.admin };
  }

  @Allow(servicesOnly)
  signInOperator({ name }: api.SignInOperatorRequest) {
    return this.trail.signIn('operator', 'LoginService/SignInOperator', () =>
      this.operatorLogin(name),
    );
  }

  private operatorLogin(name: string) {
    return this.database.transaction(async (tx) => {
      // Two first calls at once must not make two admins.
      await tx.query('LOCK TABLE person IN SHARE ROW EXCLUSIVE MODE');
      const known = await tx.findOneBy(PersonEntity, { operator: true });
      const id = known?.id ?? (await createPersonWithFreeName(tx, name || 'admin'));
      if (!known) await tx.update(PersonEntity, { id }, { operator: true, adminByHand: true });
      return this.logins.create(tx, id, 'CLI on the server');
    });
  }
}
