import { Injectable } from '@nestjs/common';
import type { Card } from '#contracts/board/v1/card';
import { MemberServiceDefinition } from '#contracts/gateway/v1/people';
import { Peers } from '#service';
import type { Assignee } from '#workflow';
import type { Writer } from '../reconcile/principal.js';
import { RepositoriesService } from '../repositories/repositories.service.js';
import type { Lookups } from './card-fields.js';

type Given = Partial<Pick<Card, 'assignee' | 'baseBranch'>>;

/** Asks other services about a card's fields. That can be slow, so call it before taking the lock. */
@Injectable()
export class LookupsService {
  constructor(
    private readonly repositories: RepositoriesService,
    private readonly peers: Peers,
  ) {}

  async of(project: string, given: Given, caller: Writer): Promise<Lookups> {
    const assignee = await this.assignee(project, given);
    if (given.baseBranch === undefined) return { assignee };
    return { assignee, base: await this.repositories.readBase(project, given.baseBranch, caller) };
  }

  private async assignee(project: string, { assignee }: Given): Promise<Assignee | undefined> {
    if (!assignee?.person) return assignee?.agent ? { agent: assignee.agent } : undefined;
    const members = this.peers.client(MemberServiceDefinition);
    const { person, name } = await members.findMember({ project, person: assignee.person });
    return { person, name };
  }
}
