import { randomUUID } from 'node:crypto';
import { type FindOptionsWhere, In } from 'typeorm';
import * as api from '#contracts/gateway/v1/people';
import { Database } from '#database';
import { type CallerOf, hashToken, hasRole, newToken } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { lockAsOwner, readRole } from '../members/member-queries.js';
import { ProjectService } from '../members/project.service.js';
import { DelegationService, hasNoRights } from '../people/delegation.service.js';
import { readName } from '../people/name.js';
import { lockActive } from '../people/person-queries.js';
import { RevocationService } from '../people/revocation.service.js';
import { KeyEntity } from './key.entity.js';

type Person = CallerOf<'person'>;

/** A key need not have a project, so roles are checked here rather than by `@Allow`. */
@Serves(api.KeyServiceDefinition)
export class KeyController implements Handlers<api.KeyServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectService,
    private readonly revocations: RevocationService,
    private readonly delegation: DelegationService,
  ) {}

  @Allow({ person: true })
  async createKey(request: api.CreateKeyRequest, caller: Person) {
    const { name, project, role, startsWork, lifetimeSeconds, installation } = request;
    if (installation) mustBeAdmin(caller);
    if (project !== undefined) await this.mustOwn(project, caller);
    else if (!caller.admin) {
      const sentence =
        'Only an admin can make a key for every project; name a project that you own.';
      throw new Refusal('PERMISSION_DENIED', 'ADMIN', sentence);
    }
    const token = newToken('key');
    const row: KeyEntity = {
      id: randomUUID(),
      tokenHash: hashToken(token),
      name: readName(name),
      project: project ?? null,
      role: readRole(role || 'member'),
      startsWork,
      installation,
      creator: caller.name,
      creatorId: caller.id,
      createTime: new Date(),
      expireTime: expiryAfter(lifetimeSeconds),
      lastUseTime: null,
    };
    await this.database.transaction(async (tx) => {
      if (project !== undefined) await lockAsOwner(tx, project, caller);
      await lockActive(tx, caller.id);
      await tx.insert(KeyEntity, row);
    });
    const [key] = await this.keysOf([row]);
    return { key, token };
  }

  @Allow({ person: true })
  async listKeys(request: api.ListKeysRequest, caller: Person) {
    const { project, creator } = request;
    const page = readPage(request);
    if (project !== undefined) await this.mustOwn(project, caller);
    const rows = await this.database.manager
      .createQueryBuilder(KeyEntity, 'key')
      .where(project === undefined ? managedBy(caller) : { project })
      .andWhere(`(:creator IN ('', creator_id) OR lower(creator) = lower(:creator))`, { creator })
      .andWhere(`lower(name || ' ' || id) > lower(:after)`, { after: page.after ?? '' })
      .orderBy(`lower(name || ' ' || id)`)
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, ({ name, id }) => `${name} ${id}`);
    return { keys: await this.keysOf(items), nextPageToken };
  }

  @Allow({ person: true })
  async takeOverKey(request: api.TakeOverKeyRequest, caller: Person) {
    const token = newToken('key');
    const row = await this.database.transaction(async (tx) => {
      await lockActive(tx, caller.id);
      const where = { ...managedBy(caller), id: request.key };
      const found = await tx.findOne(KeyEntity, { where, lock: { mode: 'pessimistic_write' } });
      if (!found) throw noSuchKey(request.key);
      mustBeCurrent(found, request);
      const installation = request.installation || found.installation;
      if (installation) mustBeAdmin(caller);
      const maker = { creator: caller.name, creatorId: caller.id };
      const changes = { ...maker, installation, tokenHash: hashToken(token), lastUseTime: null };
      await tx.update(KeyEntity, found.id, changes);
      return { ...found, ...changes };
    });
    this.revocations.announce(row.id);
    const [key] = await this.keysOf([row]);
    return { key, token };
  }

  @Allow({ person: true })
  async revokeKey({ key: id }: api.RevokeKeyRequest, caller: Person) {
    const { affected } = await this.database.manager.delete(KeyEntity, {
      ...managedBy(caller),
      id,
    });
    if (!affected) throw noSuchKey(id);
    this.revocations.announce(id);
  }

  private async keysOf(rows: KeyEntity[]): Promise<api.Key[]> {
    const makers = await this.delegation.makersOf(this.database.manager, rows);
    return rows.map((row) => {
      const maker = row.installation ? undefined : makers.get(row.creatorId);
      const rights = this.delegation.rightsOf(row, maker);
      const stopped = hasNoRights(rights);
      const state = stopped ? 'has stopped' : 'has less than its role';
      return {
        ...row,
        project: row.project ?? undefined,
        expireTime: row.expireTime ?? undefined,
        lastUseTime: row.lastUseTime ?? undefined,
        stopped,
        limitation: rights.cause ? `It ${state}, because ${rights.cause}.` : '',
        lapseTime: stopped ? undefined : rights.lapseTime,
      };
    });
  }

  private async mustOwn(project: string, caller: Person): Promise<void> {
    if (!hasRole(caller, project, 'owner')) {
      const sentence = `Keys take the role owner in ${project}; ask one of its owners.`;
      throw new Refusal('PERMISSION_DENIED', 'ROLE', sentence);
    }
    await this.projects.mustExist(project, caller);
  }
}

function managedBy({ admin, roles }: Person): FindOptionsWhere<KeyEntity> {
  if (admin) return {};
  return { project: In(Object.keys(roles).filter((project) => roles[project] === 'owner')) };
}

function expiryAfter(seconds: number | undefined): Date | null {
  if (seconds === undefined) return null;
  if (seconds > 0) return new Date(Date.now() + seconds * 1000);
  const sentence = 'A key with a lifetime of 0 would never work; give a longer one, or none.';
  throw new Refusal('INVALID_ARGUMENT', 'LIFETIME', sentence);
}

function mustBeAdmin({ admin }: Person): void {
  if (admin) return;
  const sentence = 'Only an admin gets the token of a key of the installation; ask one.';
  throw new Refusal('PERMISSION_DENIED', 'ADMIN', sentence);
}

/** Optimistic locking: the caller names the maker that they saw. An expired key is refused too. */
function mustBeCurrent(key: KeyEntity, { creatorId }: api.TakeOverKeyRequest): void {
  if (creatorId && creatorId !== key.creatorId) {
    const sentence = `${key.creator} has just taken ${key.name} over, and holds its new token; ask them.`;
    throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
  }
  if (key.expireTime && key.expireTime <= new Date()) {
    const sentence = `${key.name} has expired; make a new key instead.`;
    throw new Refusal('FAILED_PRECONDITION', 'KEY_EXPIRED', sentence);
  }
}

function noSuchKey(id: string): Refusal {
  const sentence = `You manage no key with the id "${id}"; it may have been revoked.`;
  return new Refusal('NOT_FOUND', 'NO_KEY', sentence);
}
