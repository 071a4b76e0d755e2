import { Button } from '@mantine/core';
import { IconAlertCircle, IconMapOff } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { EmptyState } from '../design/empty-state.view.js';

export function NotFoundPage() {
  const home = (
    <Button component={Link} to="/" variant="default">
      Go to the board
    </Button>
  );
  return (
    <EmptyState icon={IconMapOff} title="There is no such page" action={home}>
      Check the address, or start again from the board.
    </EmptyState>
  );
}

export function CrashPage() {
  const reload = (
    <Button variant="default" onClick={() => location.reload()}>
      Reload
    </Button>
  );
  return (
    <EmptyState icon={IconAlertCircle} title="This page cannot be drawn" action={reload}>
      Yardmaster may have been stopped or updated since this tab was opened.
    </EmptyState>
  );
}
