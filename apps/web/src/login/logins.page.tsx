import { Button, Group, Text } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconLink, IconTerminal2 } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { logins } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { Page } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { OneTimeSecret } from '../design/one-time-secret.view.js';
import { dateAndTime } from '../design/words.js';
import { AccountNotice, useAccount } from './account.view.js';
import { Logins } from './logins.view.js';
import { OwnPasskeys } from './passkeys.view.js';

export function LoginsPage() {
  useDocumentTitle('Logins · Yardmaster');
  const account = useAccount();
  const withoutSignOn = account?.provider === '';
  const link = useCommand(() => logins.createLoginLink({}));
  const add = (
    <Group gap="xs">
      {withoutSignOn && (
        <Button
          variant="default"
          leftSection={<IconLink size={14} />}
          loading={link.isPending}
          onClick={() => link.mutate()}
        >
          Sign in another browser
        </Button>
      )}
      <Button
        variant="default"
        component={Link}
        to="/cli"
        leftSection={<IconTerminal2 size={14} />}
      >
        Sign in a terminal
      </Button>
    </Group>
  );
  return (
    <Page title="Your logins" action={add}>
      <Text size="sm" c="dimmed">
        The browsers and terminals that act as you. Revoking one shuts it out at once.
      </Text>
      {/* The shell already shows this notice to those who must link an account. */}
      {!account?.needed && <AccountNotice />}
      <RefusalNotice error={link.error} />
      {link.data && (
        <OneTimeSecret label="Sign-in link" secret={link.data.url} onDone={link.reset}>
          Open this link in the other browser by {dateAndTime(link.data.expireTime)}. It signs in
          whoever opens it as you, once.
        </OneTimeSecret>
      )}
      <Logins />
      {withoutSignOn && <OwnPasskeys />}
    </Page>
  );
}
