import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { RefusalNotice } from '../design/notice.view.js';
import { leaveForProvider } from './sign-on.js';

export function SignOnButton({ provider }: { provider: string }) {
  const leave = useMutation({ mutationFn: leaveForProvider });
  return (
    <>
      <RefusalNotice error={leave.error} />
      <Button size="sm" autoFocus loading={leave.isPending} onClick={() => leave.mutate()}>
        Sign in with {provider}
      </Button>
    </>
  );
}
