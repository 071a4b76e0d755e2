import { Button, Text } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconTerminal2 } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { Page } from '../design/page.view.js';
import { Logins } from './logins.view.js';

export function LoginsPage() {
  useDocumentTitle('Logins · Yardmaster');
  const add = (
    <Button component={Link} to="/cli" leftSection={<IconTerminal2 size={14} />}>
      Sign in a terminal
    </Button>
  );
  return (
    <Page title="Your logins" action={add}>
      <Text size="sm" c="dimmed">
        The browsers and terminals that act as you. Revoking one shuts it out at once.
      </Text>
      <Logins />
    </Page>
  );
}
