import type { Command } from 'commander';
import { InvitationServiceDefinition, MemberServiceDefinition } from '#contracts/gateway/v1/people';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { hint, print } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { localTime } from '../terminal/time.js';
import { reportLimitedKeys } from './key.commands.js';

const members = () => client(MemberServiceDefinition);
const invitations = () => client(InvitationServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('member').description('manage who has which role in a project');

  group
    .command('list <key>')
    .description("list a project's members")
    .action(async (project: string) => {
      const all = await allPages('members', (page) => members().listMembers({ project, ...page }));
      const rows = all.map(({ name, role, admin }) => [name, admin ? `${role} (admin)` : role]);
      print(all, () => table([['NAME', 'ROLE'], ...rows]));
    });

  group
    .command('invite <key>')
    .description('print a link with which one person can join')
    .option('--role <role>', 'viewer, member (the default), approver or owner')
    .action(async (project: string, { role }: { role?: string }) => {
      const created = await invitations().createInvitation({ project, role });
      print(created, ({ url }) => url);
      hint(`It works once, until ${localTime(created.invitation?.expireTime)}.`);
    });

  group
    .command('invitations <key>')
    .description('list the invitations that can still be accepted')
    .action(async (project: string) => {
      const all = await allPages('invitations', (page) =>
        invitations().listInvitations({ project, ...page }),
      );
      const rows = all.map((one) => [one.id, one.role, one.inviter, one.expireTime]);
      print(all, () =>
        all.length > 0 ? table([['ID', 'ROLE', 'MADE BY', 'UNTIL'], ...rows]) : 'None is open.',
      );
    });

  group
    .command('uninvite <key> <id>')
    .description("make an invitation's link useless")
    .action(async (project: string, invitation: string) => {
      const revoked = await invitations().revokeInvitation({ project, invitation });
      print(revoked, () => 'The invitation is revoked.');
    });

  group
    .command('set-role <key> <person> <role>')
    .description('make a member a viewer, member, approver or owner')
    .action(async (project: string, person: string, role: string) => {
      const member = await members().setMemberRole({ project, person, role });
      print(member, () => `${member.name} now has the role ${member.role} in ${project}.`);
      await reportLimitedKeys({ project, creator: person });
    });

  group
    .command('remove <key> <person>')
    .description('take a person out of a project')
    .action(async (project: string, person: string) => {
      const removed = await members().removeMember({ project, person });
      print(removed, () => `${person} is no longer a member of ${project}.`);
      await reportLimitedKeys({ project, creator: person });
    });
}
