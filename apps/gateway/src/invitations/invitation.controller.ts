import { randomUUID } from 'node:crypto';
import { MoreThan } from 'typeorm';
import * as api from '#contracts/gateway/v1/people';
import { Database } from '#database';
import { type CallerOf, hashToken, newToken } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { lockAsOwner, readRole } from '../members/member-queries.js';
import { ProjectService } from '../members/project.service.js';
import { GatewaySettings } from '../settings.js';
import { InvitationEntity } from './invitation.entity.js';
import { findInvitation, InvitationService } from './invitation.service.js';

@Serves(api.InvitationServiceDefinition)
export class InvitationController implements Handlers<api.InvitationServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly invitations: InvitationService,
    private readonly projects: ProjectService,
    private readonly settings: GatewaySettings,
  ) {}

  @Allow({ person: 'owner' })
  async createInvitation(
    { project, role }: api.CreateInvitationRequest,
    caller: CallerOf<'person'>,
  ) {
    const code = newToken('invite');
    const expireTime = new Date(Date.now() + this.settings.INVITATION_LIFETIME_MS);
    const terms = { id: randomUUID(), project, role: readRole(role || 'member'), expireTime };
    await this.projects.mustExist(project, caller);
    await this.database.transaction(async (tx) => {
      await lockAsOwner(tx, project, caller);
      await tx.insert(InvitationEntity, {
        ...terms,
        codeHash: hashToken(code),
        inviterId: caller.id,
      });
    });
    const url = this.settings.link('invite', code);
    return { invitation: { ...terms, inviter: caller.name }, url };
  }

  @Allow({ person: 'owner' })
  async listInvitations(request: api.ListInvitationsRequest, caller: CallerOf<'person'>) {
    const { project } = request;
    const page = readPage(request);
    await this.projects.mustExist(project, caller);
    const rows = await this.database.manager.find(InvitationEntity, {
      where: { project, id: MoreThan(page.after ?? ''), expireTime: MoreThan(new Date()) },
      order: { id: 'ASC' },
      take: page.size + 1,
    });
    const { items, nextPageToken } = pageOf(rows, page, ({ id }) => id);
    return { invitations: items.map(invitationOf), nextPageToken };
  }

  @Allow({ person: 'owner' })
  async revokeInvitation({ project, invitation: id }: api.RevokeInvitationRequest) {
    const { affected } = await this.database.manager.delete(InvitationEntity, { project, id });
    if (affected) return;
    const sentence = `${project} has no open invitation "${id}"; if it was accepted, remove the member instead.`;
    throw new Refusal('NOT_FOUND', 'NO_INVITATION', sentence);
  }

  @Allow({ nobody: true, person: true })
  async previewInvitation({ code }: api.PreviewInvitationRequest) {
    return invitationOf(await findInvitation(this.database.manager, code));
  }

  @Allow({ nobody: true, person: true })
  acceptInvitation(request: api.AcceptInvitationRequest, caller: CallerOf<'nobody' | 'person'>) {
    return this.invitations.accept(request, caller);
  }
}

function invitationOf(row: InvitationEntity): api.Invitation {
  return { ...row, inviter: row.inviter.name };
}
