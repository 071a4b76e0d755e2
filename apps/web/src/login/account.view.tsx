import { useQuery } from '@connectrpc/connect-query';
import { Button } from '@mantine/core';
import { IconBuilding } from '@tabler/icons-react';
import { AccountService } from '#browser-contracts/gateway/v1/sign_on';
import { useCommand } from '../design/command.hook.js';
import { Notice } from '../design/notice.view.js';
import { leaveToLinkAccount } from './sign-on.js';

export const useAccount = () => useQuery(AccountService.method.getAccount).data;

/** Says whether the caller has linked a single sign-on account, and offers to link one. */
export function AccountNotice() {
  const account = useAccount();
  const link = useCommand(leaveToLinkAccount, 'The account was not linked');
  if (!account?.provider) return null;
  const { provider, linked, needed } = account;
  if (linked) return <Notice icon={IconBuilding}>You sign in with {provider}.</Notice>;
  const button = (
    <Button loading={link.isPending} onClick={() => link.mutate()}>
      Link my account
    </Button>
  );
  return (
    <Notice icon={IconBuilding} tone={needed ? 'attention' : 'plain'} remedy={button}>
      People here sign in with {provider}. Link your account there
      {needed ? ', or you cannot sign in again when this login ends.' : ' to do so too.'}
    </Notice>
  );
}
