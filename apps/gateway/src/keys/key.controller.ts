import { randomUUID } from 'node:crypto';
import { type FindOptionsWhere, In } from 'typeorm';
import {
  type CreateKeyRequest,
  type Key,
  KeyServiceDefinition,
  type ListKeysRequest,
  type RevokeKeyRequest,
} from '#contracts/gateway/v1/people';
import { Database } from '#database';
import { type CallerOf, hashToken, hasRole, newToken } from '#identity';
import { pageOf, readPage, Refusal } from '#rpc';
import { Allow, type Handlers, Serves } from '#service';
import { Revocations } from '../authentication/revocations.js';
import { lockAsOwner } from '../members/member.queries.js';
import { Projects } from '../members/projects.js';
import { readRole } from '../members/role.js';
import { readName } from '../people/name.js';
import { lockActive } from '../people/person.queries.js';
import { KeyRow } from './key.entity.js';

type Person = CallerOf<'person'>;

/** A key need not name a project, so the role that each call takes is checked here. */
@Serves(KeyServiceDefinition)
export class KeyController implements Handlers<KeyServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly projects: Projects,
    private readonly revocations: Revocations,
  ) {}

  @Allow({ person: true })
  async createKey(request: CreateKeyRequest, caller: Person) {
    const { name, project, role, startsWork, lifetimeSeconds } = request;
    if (project !== undefined) await this.mustOwn(project, caller);
    else if (!caller.admin) {
      const sentence =
        'Only an admin can make a key for every project; name a project that you own.';
      throw new Refusal('PERMISSION_DENIED', 'ADMIN', sentence);
    }
    const token = newToken('key');
    const row: KeyRow = {
      id: randomUUID(),
      tokenHash: hashToken(token),
      name: readName(name),
      project: project ?? null,
      role: readRole(role || 'member'),
      startsWork,
      creator: caller.name,
      creatorId: caller.id,
      createTime: new Date(),
      expireTime: expiryAfter(lifetimeSeconds),
      lastUseTime: null,
    };
    await this.database.transaction(async (tx) => {
      if (project !== undefined) await lockAsOwner(tx, project, caller);
      await lockActive(tx, caller.id);
      await tx.insert(KeyRow, row);
    });
    return { key: keyOf(row), token };
  }

  @Allow({ person: true })
  async listKeys(request: ListKeysRequest, caller: Person) {
    const { project } = request;
    const page = readPage(request);
    if (project !== undefined) await this.mustOwn(project, caller);
    const rows = await this.database.manager
      .createQueryBuilder(KeyRow, 'key')
      .where(project === undefined ? managedBy(caller) : { project })
      .andWhere(`lower(name || ' ' || id) > lower(:after)`, { after: page.after ?? '' })
      .orderBy(`lower(name || ' ' || id)`)
      .limit(page.size + 1)
      .getMany();
    const { items, nextPageToken } = pageOf(rows, page, ({ name, id }) => `${name} ${id}`);
    return { keys: items.map(keyOf), nextPageToken };
  }

  @Allow({ person: true })
  async revokeKey({ key: id }: RevokeKeyRequest, caller: Person) {
    const { affected } = await this.database.manager.delete(KeyRow, { ...managedBy(caller), id });
    if (!affected) {
      const sentence = `You manage no key with the id "${id}"; \`yardmaster key list\` shows those you do.`;
      throw new Refusal('NOT_FOUND', 'NO_KEY', sentence);
    }
    this.revocations.announce(id);
  }

  private async mustOwn(project: string, caller: Person): Promise<void> {
    if (!hasRole(caller, project, 'owner')) {
      const sentence = `Keys take the role owner in ${project}; ask one of its owners.`;
      throw new Refusal('PERMISSION_DENIED', 'ROLE', sentence);
    }
    await this.projects.mustExist(project, caller);
  }
}

function managedBy({ admin, roles }: Person): FindOptionsWhere<KeyRow> {
  if (admin) return {};
  return { project: In(Object.keys(roles).filter((project) => roles[project] === 'owner')) };
}

function expiryAfter(seconds: number | undefined): Date | null {
  if (seconds === undefined) return null;
  if (seconds > 0) return new Date(Date.now() + seconds * 1000);
  const sentence = 'A key with a lifetime of 0 would never work; give a longer one, or none.';
  throw new Refusal('INVALID_ARGUMENT', 'LIFETIME', sentence);
}

function keyOf(row: KeyRow): Key {
  return {
    ...row,
    project: row.project ?? undefined,
    expireTime: row.expireTime ?? undefined,
    lastUseTime: row.lastUseTime ?? undefined,
  };
}
