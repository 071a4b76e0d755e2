import { Menu, Text } from '@mantine/core';
import type { Member } from '#browser-contracts/gateway/v1/people';
import { isBelow, useCaller } from '../api/caller.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { capitalised } from '../design/words.js';
import { useAccount } from '../login/account.view.js';
import { useProject } from '../projects/project.hook.js';
import { KeysOf } from './keys.view.js';
import { keys, members } from './people-clients.js';
import { PersonItem } from './person.view.js';
import { RoleField, withArticle } from './role-field.view.js';

export function MemberRow({ member }: { member: Member }) {
  const { person, name, role, admin, roleByGroup } = member;
  const { project, is } = useProject();
  const caller = useCaller();
  const account = useAccount();
  const self = caller.id === person;
  const changeable = is('owner') && !admin;

  const keysOf = (consequence: string) => (
    <KeysOf person={person} project={project.key} consequence={consequence} />
  );

  const setRole = useCommand(async (next: string) => {
    if (isBelow(next, role)) {
      const { keys: made } = await keys.listKeys({ project: project.key, creator: person });
      const question = {
        title: self ? 'Step down as an owner?' : `Make ${name} ${withArticle(next)}?`,
        message: self
          ? 'Only another owner can give you the role back.'
          : 'A key never has more rights than its maker.',
        details: keysOf(`may then do only what ${withArticle(next)} may`),
        answers: { yes: self ? 'Step down' : 'Change the role' },
      };
      const costly = self || made.some((key) => !key.installation && isBelow(next, key.role));
      if (costly && !(await choose(question))) return;
    }
    await members.setMemberRole({ project: project.key, person, role: next });
  });
  const remove = useCommand(async () => {
    const answer = await choose({
      title: self ? `Leave ${project.name}?` : `Remove ${name}?`,
      message: 'Access to the project ends at once. Coming back takes a new invitation.',
      details: keysOf('stop too'),
      answers: { yes: self ? 'Leave' : 'Remove' },
    });
    if (!answer) return;
    await members.removeMember({ project: project.key, person });
    // Load the app afresh, because the person may no longer see anything that this page has cached.
    if (self) location.assign('/');
  });
  // The server refuses to remove a member whose role comes from a group, because the next sign-in
  // would give it back.
  const removal = changeable && !roleByGroup && (
    <Menu.Item onClick={() => remove.mutate()}>
      {self ? 'Leave the project' : 'Remove from the project'}
    </Menu.Item>
  );
  return (
    <PersonItem
      person={{ id: person, name }}
      note={(self ? ' (you)' : '') + (roleByGroup ? ` · ${roleByGroup} through a group` : '')}
      recoverable={caller.admin && !self && account?.provider === ''}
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
