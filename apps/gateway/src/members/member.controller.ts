import * as api from '#contracts/gateway/v1/people';
import { Database, type Transaction } from '#database';
import { type Caller, type CallerOf, type Role, ROLES } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { AccessChangeService } from '../people/access-change.service.js';
import { lockPerson } from '../people/person-queries.js';
import { findMember, lockAsOwner, membersAfter, readRole } from './member-queries.js';
import { MembershipEntity } from './membership.entity.js';
import { ProjectService } from './project.service.js';

interface Change {
  project: string;
  person: string;
  /** The new role. Without one, the member is removed. */
  role?: Role;
}

@Serves(api.MemberServiceDefinition)
export class MemberController implements Handlers<api.MemberServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectService,
    private readonly accessChanges: AccessChangeService,
  ) {}

  @Allow({ person: 'viewer', key: 'viewer' })
  async listMembers(request: api.ListMembersRequest, caller: Caller) {
    const page = readPage(request);
    await this.projects.mustExist(request.project, caller);
    const from = { name: page.after ?? '', limit: page.size + 1 };
    const rows = await membersAfter(this.database.manager, request.project, from);
    const { items, nextPageToken } = pageOf(rows, page, ({ name }) => name);
    return { members: items, nextPageToken };
  }

  @Allow({ person: 'owner' })
  async setMemberRole(request: api.SetMemberRoleRequest, caller: CallerOf<'person'>) {
    const role = readRole(request.role);
    return { ...(await this.change({ ...request, role }, caller)), role };
  }

  @Allow({ person: 'owner' })
  async removeMember(request: api.RemoveMemberRequest, caller: CallerOf<'person'>) {
    await this.change(request, caller);
  }

  @Allow(servicesOnly)
  findMember({ project, person }: api.FindMemberRequest) {
    return findMember(this.database.manager, project, person);
  }

  private change(
    { project, person, role }: Change,
    caller: CallerOf<'person'>,
  ): Promise<api.Member> {
    return this.database.transaction(async (tx) => {
      await lockAsOwner(tx, project, caller);
      const member = await findMember(tx, project, person);
      // Lock the person before the membership, as a sign-in does, to avoid a deadlock.
      await lockPerson(tx, member.person);
      if (member.role === 'owner' && role !== 'owner') await mustBeDemotable(tx, project, member);
      mustKeepGroupRole(project, member, role);
      const where = { project, personId: member.person };
      await (role
        ? tx.update(MembershipEntity, where, { roleByHand: role })
        : tx.delete(MembershipEntity, where));
      await this.accessChanges.publish(tx, member.person);
      return member;
    });
  }
}

/** Refuses to go below the role that a group gives, which the next sign-in would restore. */
function mustKeepGroupRole(project: string, { name, roleByGroup }: api.Member, role?: Role) {
  const rank = (one?: string) => ROLES.findIndex((each) => each === one);
  if (rank(role) >= rank(roleByGroup)) return;
  const sentence = `${name} has the role ${roleByGroup} in ${project} through a group; take them out of it at the identity provider, and it ends at their next sign-in.`;
  throw new Refusal('FAILED_PRECONDITION', 'BY_GROUP', sentence);
}

async function mustBeDemotable(
  tx: Transaction,
  project: string,
  { person, name, admin }: api.Member,
) {
  if (admin) {
    const sentence = `${name} is an admin, and so an owner of every project; no project can change that.`;
    throw new Refusal('FAILED_PRECONDITION', 'ADMIN_MEMBER', sentence);
  }
  const others = await tx.query<unknown[]>(
    `SELECT FROM membership JOIN person ON id = person_id
      WHERE project = $1 AND role = 'owner' AND id <> $2 AND NOT deactivated LIMIT 1`,
    [project, person],
  );
  if (others.length === 0) {
    const sentence = `${name} is the last owner of ${project}; make another member an owner first.`;
    throw new Refusal('FAILED_PRECONDITION', 'LAST_OWNER', sentence);
  }
}
