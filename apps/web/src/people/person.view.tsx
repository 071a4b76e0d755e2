import { Avatar, Box, Menu, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommand } from '../design/command.hook.js';
import { MoreMenu } from '../design/more.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { OneTimeSecret } from '../design/one-time-secret.view.js';
import { dateAndTime } from '../design/words.js';
import { useAccount } from '../login/account.view.js';
import { people } from './people-clients.js';

interface Props {
  person: { id: string; name: string; deactivated?: boolean };
  /** The note is shown after the name. */
  note?: string;
  /** True if the caller may make a recovery link for this person. */
  recoverable: boolean;
  /** The menu's other items. */
  actions: ReactNode;
  /** The error of one of the actions. */
  error: unknown;
  children: ReactNode;
}

/** Shows one person in a list of a project's members, or of everyone in the installation. */
export function PersonItem({ person, note, recoverable, actions, error, children }: Props) {
  const { id, name, deactivated } = person;
  const bySignOn = !!useAccount()?.provider;
  const recover = useCommand(() => people.createRecoveryLink({ person: id }));
  return (
    <>
      <Avatar name={name} size={26} color={deactivated ? 'gray' : 'brand'} aria-hidden />
      <Text inherit fw={500} flex="1 1 120px">
        <bdi>{name}</bdi>
        <Text span inherit c="dimmed" fw={400}>
          {note}
        </Text>
      </Text>
      {children}
      {(recoverable || actions) && (
        <MoreMenu of={name}>
          {recoverable && (
            <Menu.Item onClick={() => recover.mutate()}>Make a recovery link</Menu.Item>
          )}
          {actions}
        </MoreMenu>
      )}
      <RefusalNotice error={error ?? recover.error} />
      {recover.data && (
        <Box w="100%">
          <OneTimeSecret label="Recovery link" secret={recover.data.url} onDone={recover.reset}>
            Whoever opens this link by {dateAndTime(recover.data.expireTime)}{' '}
            {bySignOn ? 'links their own account at the provider to' : 'is signed in as'}{' '}
            <bdi>{name}</bdi>, once.
          </OneTimeSecret>
        </Box>
      )}
    </>
  );
}
