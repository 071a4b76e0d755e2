import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { RefusalNotice } from '../design/notice.view.js';
import { type Intent, leaveForProvider } from './sign-on.js';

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
