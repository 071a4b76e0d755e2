import { Button, Stack } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconTerminal2 } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { Heading } from '../settings/heading.view.js';
import { Logins } from './logins.view.js';

export function LoginsPage() {
  useDocumentTitle('Logins · Yardmaster');
  const add = (
    <Button component={Link} to="/cli" leftSection={<IconTerminal2 size={14} />}>
      Sign in a terminal
    </Button>
  );
  return (
    <Stack w="100%" maw={760} mx="auto" p="xl">
      <Heading title="Your logins" action={add}>
        The browsers and terminals that act as you. Revoking one shuts it out at once.
      </Heading>
      <Logins />
    </Stack>
  );
}
