import { Button } from '@mantine/core';
import { IconFingerprint } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { RefusalNotice } from '../design/notice.view.js';
import { signInWithPasskey } from './passkeys.js';

interface Props {
  variant?: 'default';
  onSignedIn?: () => void;
  children: ReactNode;
}

export function PasskeyButton({ variant, onSignedIn, children }: Props) {
  const signIn = useMutation({ mutationFn: () => signInWithPasskey().then(onSignedIn) });
  return (
    <>
      <RefusalNotice error={signIn.error} />
      <Button
        size="sm"
        variant={variant}
        leftSection={<IconFingerprint size={16} />}
        loading={signIn.isPending}
        onClick={() => signIn.mutate()}
      >
        {children}
      </Button>
    </>
  );
}
