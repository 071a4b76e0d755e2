import { Injectable } from '@nestjs/common';
import type { Assignee as AssigneeMessage } from '#contracts/board/v1/card';
import { MemberServiceDefinition } from '#contracts/gateway/v1/people';
import type { Client } from '#rpc';
import { Peers } from '#service';
import type { Assignee, Workflow } from '#workflow';
import { readChoice } from '../requests/input.js';

@Injectable()
export class AssigneesService {
  private readonly members: Client<typeof MemberServiceDefinition>;

  constructor(peers: Peers) {
    this.members = peers.client(MemberServiceDefinition);
  }

  /** Asks the gateway about a person, so it is called before the project is locked. */
  async read(project: string, given?: AssigneeMessage): Promise<Assignee | null> {
    if (!given?.person) return given?.agent ? { agent: given.agent } : null;
    const { person, name } = await this.members.findMember({ project, person: given.person });
    return { person, name };
  }
}

export function checkAssignee({ agents }: Workflow, assignee: Assignee | null): Assignee | null {
  if (!assignee || !('agent' in assignee)) return assignee;
  return {
    agent: readChoice(
      assignee.agent,
      'agent',
      agents.map(({ name }) => name),
    ),
  };
}
