import { Button, Center, Loader, Title } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { type Icon, IconAlertCircle } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { refresh } from '../api/query-client.js';
import { isUnreachable, sentenceOf } from '../api/refusal.js';
import classes from './design.module.css';
import { Sentence } from './sentence.view.js';

interface Props {
  icon: Icon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function EmptyState({ icon: Glyph, title, action, children }: Props) {
  return (
    <div className={classes.empty}>
      <Glyph size={22} aria-hidden />
      <Title order={2}>{title}</Title>
      <div>{children}</div>
      {action && <Center mt="xs">{action}</Center>}
    </div>
  );
}

/** A spinner that flashes up for less than this makes a quick page feel slow. */
const SPINNER_DELAY_MS = 400;

/** Takes the place of data that is still loading, or that could not be loaded. */
export function LoadingOrError({ what, error }: { what: string; error: unknown }) {
  const [slow, setSlow] = useState(false);
  useTimeout(() => setSlow(true), SPINNER_DELAY_MS, { autoInvoke: true });
  if (!error) {
    return (
      <Center p={72}>{slow && <Loader size="sm" role="status" aria-label="Loading" />}</Center>
    );
  }
  const retry = isUnreachable(error) && (
    <Button variant="default" onClick={() => void refresh()}>
      Try again
    </Button>
  );
  return (
    <EmptyState icon={IconAlertCircle} title={`${what} cannot be shown`} action={retry}>
      <Sentence text={sentenceOf(error)} />
    </EmptyState>
  );
}
