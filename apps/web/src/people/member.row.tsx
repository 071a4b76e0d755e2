import { ActionIcon, Avatar, Box, Menu, Text } from '@mantine/core';
import { IconDots, IconLifebuoy, IconUserMinus } from '@tabler/icons-react';
import type { Member } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { choose } from '../design/choice.dialog.js';
import { RefusalNotice } from '../design/notice.view.js';
import { capitalised } from '../design/words.js';
import { useCaller } from '../login/caller.context.js';
import { useProject } from '../projects/project.context.js';
import { members, people } from './people.clients.js';
import { RoleField } from './role.field.js';
import { Secret, untilText } from './secret.view.js';

export function MemberRow({ member }: { member: Member }) {
  const { person, name, role, admin, roleByGroup } = member;
  const { project, is } = useProject();
  const caller = useCaller();
  const self = caller.id === person;
  const changeable = is('owner') && !admin;

  const setRole = useCommand(async (next: string) => {
    const question = {
      title: 'Step down as an owner?',
      message: 'Only another owner can give you the role back.',
      answers: { yes: 'Step down' },
    };
    if (self && !(await choose(question))) return;
    await members.setMemberRole({ project: project.key, person, role: next });
  });
  const remove = useCommand(async () => {
    const answer = await choose({
      title: self ? `Leave ${project.name}?` : `Remove ${name}?`,
      message: 'Access to the project ends at once. Coming back takes a new invitation.',
      answers: { yes: self ? 'Leave' : 'Remove' },
    });
    if (!answer) return;
    await members.removeMember({ project: project.key, person });
    // Everything that this page has read is now out of bounds.
    if (self) location.assign('/');
  });
  const recover = useCommand(() => people.createRecoveryLink({ person }));

  return (
    <li aria-label={name}>
      <Avatar name={name} size={26} color="brand" aria-hidden />
      <Text inherit fw={500} flex="1 1 120px">
        <bdi>{name}</bdi>
        <Text span inherit c="dimmed" fw={400}>
          {self && ' (you)'}
          {roleByGroup && ` · ${roleByGroup} through a group`}
        </Text>
      </Text>
      {changeable ? (
        <RoleField
          aria-label={`Role of ${name}`}
          size="xs"
          w={120}
          value={setRole.isPending ? setRole.variables : role}
          onChange={setRole.mutate}
        />
      ) : (
        <Text inherit c="dimmed">
          {admin ? 'Admin, so an owner' : capitalised(role)}
        </Text>
      )}
      {(changeable || caller.admin) && (
        <Menu>
          <Menu.Target>
            <ActionIcon size={24} aria-label={`More for ${name}`}>
              <IconDots size={14} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {caller.admin && (
              <Menu.Item leftSection={<IconLifebuoy size={14} />} onClick={() => recover.mutate()}>
                Make a recovery link
              </Menu.Item>
            )}
            {changeable && (
              <Menu.Item leftSection={<IconUserMinus size={14} />} onClick={() => remove.mutate()}>
                {self ? 'Leave the project' : 'Remove from the project'}
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
      <RefusalNotice error={setRole.error ?? remove.error ?? recover.error} />
      {recover.data && (
        <Box w="100%">
          <Secret label="Recovery link" secret={recover.data.url} onDone={recover.reset}>
            Whoever opens this link by {untilText(recover.data.expireTime)} is signed in as {name},
            once.
          </Secret>
        </Box>
      )}
    </li>
  );
}
