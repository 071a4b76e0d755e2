import { useQuery } from '@connectrpc/connect-query';
import { Anchor, Center, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconLinkOff } from '@tabler/icons-react';
import { Link, redirect, useLocation } from '@tanstack/react-router';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { sentenceOf } from '../api/refusal.js';
import { logins } from '../api/rpc.client.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { Sentence, ShellCommand } from '../design/sentence.view.js';
import { login } from './login.store.js';
import { SignOnButton } from './sign-on.button.js';

/** Either way the address is replaced, so that the code stays out of the browser's history. */
export async function tradeLinkCode(code: string) {
  if (!code) return;
  try {
    login.begin((await logins.signIn({ code })).token);
  } catch (error) {
    redirect({ to: '/sign-in', state: { refusal: sentenceOf(error) }, replace: true, throw: true });
  }
  redirect({ to: '/', replace: true, throw: true });
}

export function SignInPage() {
  const { refusal } = useLocation().state;
  const { data: signOn, error } = useQuery(SignOnService.method.getSignOn);
  useDocumentTitle('Sign in · Yardmaster');
  return (
    <Center component="main" mih="100dvh" pb="12vh" bg="var(--well)">
      <Stack align="center" maw={420} p="md">
        <img src="/favicon.svg" alt="" width={44} height={44} />
        <Title order={1}>Sign in to Yardmaster</Title>
        {refusal && (
          <Notice icon={IconLinkOff} tone="bad">
            <Sentence text={refusal} />
          </Notice>
        )}
        <RefusalNotice error={error} />
        {signOn?.provider && <SignOnButton provider={signOn.provider} />}
        {signOn?.provider === '' && (
          <>
            <Text c="dimmed" ta="center">
              You sign in with a link that works once. To get one, run this on the machine where
              Yardmaster runs:
            </Text>
            <ShellCommand command="yardmaster login-link" />
          </>
        )}
        {login.token() && (
          <Anchor component={Link} to="/" size="sm">
            This browser is still signed in. Go to the board
          </Anchor>
        )}
      </Stack>
    </Center>
  );
}
