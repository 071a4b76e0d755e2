import { ActionIcon, Avatar, Box, Menu, Modal, Text } from '@mantine/core';
import { IconBuilding, IconDots, IconShieldCog, IconUserOff } from '@tabler/icons-react';
import { useState } from 'react';
import type { Person } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../api/command.hook.js';
import { choose } from '../design/choice.dialog.js';
import { Mark } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { Logins } from '../login/logins.view.js';
import { people } from '../people/people.clients.js';
import { Secret, untilText } from '../people/secret.view.js';
import { PERSON_ACTIONS, type PersonAction } from './person.actions.js';

export function PersonRow({ person }: { person: Person }) {
  const { id, name, admin, deactivated, singleSignOn } = person;
  const [showingLogins, showLogins] = useState(false);
  const act = useCommand(async ({ label, effect, send }: PersonAction) => {
    const question = { title: `${label}: ${name}`, message: effect, answers: { yes: label } };
    if (await choose(question)) await send(id);
  });
  const recover = useCommand(() => people.createRecoveryLink({ person: id }));
  return (
    <li aria-label={name}>
      <Avatar name={name} size={26} color={deactivated ? 'gray' : 'brand'} aria-hidden />
      <Text inherit fw={500} flex="1 1 120px">
        <bdi>{name}</bdi>
      </Text>
      {deactivated && (
        <Mark icon={IconUserOff} tone="bad">
          Deactivated
        </Mark>
      )}
      {admin && <Mark icon={IconShieldCog}>{adminWords(person)}</Mark>}
      {singleSignOn && <Mark icon={IconBuilding}>Single sign-on</Mark>}
      <Menu>
        <Menu.Target>
          <ActionIcon size={24} aria-label={`More for ${name}`}>
            <IconDots size={14} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {!deactivated && <Menu.Item onClick={() => showLogins(true)}>Show logins</Menu.Item>}
          {!deactivated && !singleSignOn && (
            <Menu.Item onClick={() => recover.mutate()}>Make a recovery link</Menu.Item>
          )}
          {PERSON_ACTIONS.filter(({ suits }) => suits(person)).map((action) => (
            <Menu.Item key={action.label} onClick={() => act.mutate(action)}>
              {action.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <RefusalNotice error={act.error ?? recover.error} />
      {recover.data && (
        <Box w="100%">
          <Secret label="Recovery link" secret={recover.data.url} onDone={recover.reset}>
            Whoever opens this link by {untilText(recover.data.expireTime)} is signed in as {name},
            once.
          </Secret>
        </Box>
      )}
      {showingLogins && (
        <Modal opened title={`Logins of ${name}`} size={560} onClose={() => showLogins(false)}>
          <Logins person={id} />
        </Modal>
      )}
    </li>
  );
}

function adminWords({ operator, adminByHand }: Person) {
  if (operator) return 'Operator';
  return adminByHand ? 'Admin' : 'Admin through a group';
}
