import { Menu, Modal } from '@mantine/core';
import { IconBuilding, IconShieldCog, IconUserOff } from '@tabler/icons-react';
import { useState } from 'react';
import type { Person } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { choose } from '../design/choice.dialog.js';
import { Mark } from '../design/mark.view.js';
import { Logins } from '../login/logins.view.js';
import { PersonItem } from '../people/person.item.js';
import { PERSON_ACTIONS, type PersonAction } from './person.actions.js';

export function PersonRow({ person }: { person: Person }) {
  const { id, name, admin, deactivated, singleSignOn } = person;
  const [showingLogins, showLogins] = useState(false);
  const act = useCommand(async ({ label, effect, send }: PersonAction) => {
    const question = { title: `${label}: ${name}`, message: effect, answers: { yes: label } };
    if (await choose(question)) await send(id);
  });
  const actions = (
    <>
      {!deactivated && <Menu.Item onClick={() => showLogins(true)}>Show logins</Menu.Item>}
      {PERSON_ACTIONS.filter(({ suits }) => suits(person)).map((action) => (
        <Menu.Item key={action.label} onClick={() => act.mutate(action)}>
          {action.label}
        </Menu.Item>
      ))}
    </>
  );
  return (
    <PersonItem
      person={person}
      recoverable={!deactivated && !singleSignOn}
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
          <Logins person={id} />
        </Modal>
      )}
    </PersonItem>
  );
}

function adminWords({ operator, adminByHand }: Person) {
  if (operator) return 'Operator';
  return adminByHand ? 'Admin' : 'Admin through a group';
}
