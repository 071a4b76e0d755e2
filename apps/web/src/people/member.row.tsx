import { Menu, Text } from '@mantine/core';
import type { Member } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { choose } from '../design/choice.dialog.js';
import { capitalised } from '../design/words.js';
import { useCaller } from '../login/caller.context.js';
import { useProject } from '../projects/project.context.js';
import { members } from './people.clients.js';
import { PersonItem } from './person.item.js';
import { RoleField } from './role.field.js';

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
  const removal = changeable && (
    <Menu.Item onClick={() => remove.mutate()}>
      {self ? 'Leave the project' : 'Remove from the project'}
    </Menu.Item>
  );
  return (
    <PersonItem
      person={{ id: person, name }}
      note={(self ? ' (you)' : '') + (roleByGroup ? ` · ${roleByGroup} through a group` : '')}
      recoverable={caller.admin}
      actions={removal}
      error={setRole.error ?? remove.error}
    >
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
    </PersonItem>
  );
}
