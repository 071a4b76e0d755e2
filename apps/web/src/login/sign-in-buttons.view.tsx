import { Button } from '@mantine/core';
import { IconFingerprint } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { RefusalNotice } from '../design/notice.view.js';
import { signInWithPasskey } from './passkeys.js';
import { type Intent, leaveForProvider } from './sign-on.js';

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

export function SignOnButton({ provider, intent }: { provider: string; intent?: Intent }) {
  const leave = useMutation({ mutationFn: () => leaveForProvider(intent) });
  return (
    <>
      <RefusalNotice error={leave.error} />
      <Button size="sm" autoFocus loading={leave.isPending} onClick={() => leave.mutate()}>
        Sign in with {provider}
        {intent?.invitationCode && ' and join'}
      </Button>
    </>
  );
}
