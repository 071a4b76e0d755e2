import { Menu, Modal, Stack } from '@mantine/core';
import { IconBuilding, IconShieldCog, IconUserOff } from '@tabler/icons-react';
import { useState } from 'react';
import type { Person } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { choose } from '../design/choice.dialog.js';
import { Mark } from '../design/mark.view.js';
import { useAccount } from '../login/account.view.js';
import { useCaller } from '../login/caller.context.js';
import { Logins } from '../login/logins.view.js';
import { Passkeys } from '../login/passkeys.view.js';
import { KeysOf } from '../people/keys-of.view.js';
import { PersonItem } from '../people/person.item.js';
import { PERSON_ACTIONS, type PersonAction } from './person.actions.js';

export function PersonRow({ person, onMerge }: { person: Person; onMerge: () => void }) {
  const { id, name, admin, operator, deactivated, singleSignOn } = person;
  const self = useCaller().id === id;
  const bySignOn = !!useAccount()?.provider;
  const [showingLogins, showLogins] = useState(false);
  const act = useCommand(async ({ label, effect, keys, send }: PersonAction) => {
    const question = {
      title: `${label}: ${self ? 'yourself' : name}`,
      message: effect,
      details: keys && <KeysOf person={id} fate={keys} />,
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
