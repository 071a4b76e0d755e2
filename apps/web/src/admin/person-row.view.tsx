import { Menu, Modal, Stack } from '@mantine/core';
import { IconBuilding, IconShieldCog, IconUserOff } from '@tabler/icons-react';
import { useState } from 'react';
import type { Person } from '#browser-contracts/gateway/v1/people';
import { useCaller } from '../api/caller.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { Mark } from '../design/mark.view.js';
import { useAccount } from '../login/account.view.js';
import { Logins } from '../login/logins.view.js';
import { Passkeys } from '../login/passkeys.view.js';
import { KeysOf } from '../people/keys.view.js';
import { people } from '../people/people-clients.js';
import { PersonItem } from '../people/person.view.js';

interface PersonAction {
  label: string;
  /** What the admin is told before they confirm it. */
  effect: string;
  /** What becomes of the API keys that the person made, if the action affects them. */
  keys?: string;
  suits: (person: Person) => boolean;
  send: (person: string) => Promise<unknown>;
}

const PERSON_ACTIONS: PersonAction[] = [
  {
    label: 'Make an admin',
    effect: 'An admin owns every project, enrols runners and manages people.',
    suits: ({ adminByHand, deactivated }) => !adminByHand && !deactivated,
    send: (person) => people.setAdmin({ person, admin: true }),
  },
  {
    label: 'Unmake admin',
    effect:
      'They keep their roles in projects, and whatever their groups give them. Their enrolment tokens end, and their webhooks pause in projects that they are no member of.',
    keys: 'keep only the rights that their roles give them',
    suits: ({ adminByHand, operator }) => adminByHand && !operator,
    send: (person) => people.setAdmin({ person, admin: false }),
  },
  {
    label: 'Sign out everywhere',
    effect:
      'Their browsers and terminals are shut out at once. They may sign in again, and their keys and passkeys go on working.',
    suits: ({ deactivated }) => !deactivated,
    send: (person) => people.signOutPerson({ person }),
  },
  {
    label: 'Deactivate',
    effect:
      'They can no longer sign in. Their logins, invitations, enrolment tokens and Telegram link end at once, and their webhooks pause.',
    keys: 'are revoked for good',
    suits: ({ deactivated, operator }) => !deactivated && !operator,
    send: (person) => people.deactivatePerson({ person }),
  },
  {
    label: 'Reactivate',
    effect: 'They can sign in again, with the roles that they had. Their keys stay revoked.',
    suits: ({ deactivated }) => deactivated,
    send: (person) => people.reactivatePerson({ person }),
  },
];

export function PersonRow({ person, onMerge }: { person: Person; onMerge: () => void }) {
  const { id, name, admin, operator, deactivated, singleSignOn } = person;
  const self = useCaller().id === id;
  const bySignOn = !!useAccount()?.provider;
  const [showingLogins, showLogins] = useState(false);
  const act = useCommand(async ({ label, effect, keys, send }: PersonAction) => {
    const question = {
      title: `${label}: ${self ? 'yourself' : name}`,
      message: effect,
      details: keys && <KeysOf person={id} consequence={keys} />,
      answers: { yes: label },
    };
    if (await choose(question)) await send(id);
  });
  const actions = (
    <>
      <Menu.Item onClick={() => showLogins(true)}>Show logins and passkeys</Menu.Item>
      {PERSON_ACTIONS.filter(({ suits }) => suits(person)).map((action) => (
        <Menu.Item key={action.label} onClick={() => act.mutate(action)}>
          {action.label}
        </Menu.Item>
      ))}
      {!operator && <Menu.Item onClick={onMerge}>Merge into somebody else</Menu.Item>}
    </>
  );
  return (
    <PersonItem
      person={person}
      note={self ? ' (you)' : ''}
      recoverable={!deactivated && !self && !(bySignOn && (singleSignOn || operator))}
      actions={actions}
      error={act.error}
    >
      {deactivated && (
        <Mark icon={IconUserOff} tone="bad">
          Deactivated
        </Mark>
      )}
      {admin && <Mark icon={IconShieldCog}>{adminWords(person)}</Mark>}
      {singleSignOn && <Mark icon={IconBuilding}>Single sign-on</Mark>}
      {showingLogins && (
        <Modal opened title={`Logins of ${name}`} size={560} onClose={() => showLogins(false)}>
          <Stack>
            <Logins person={id} />
            <Passkeys person={id} />
          </Stack>
        </Modal>
      )}
    </PersonItem>
  );
}

function adminWords({ operator, adminByHand }: Person) {
  if (operator) return 'Operator';
  return adminByHand ? 'Admin' : 'Admin through a group';
}
