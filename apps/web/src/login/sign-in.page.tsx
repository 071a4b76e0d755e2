import { useQuery } from '@connectrpc/connect-query';
import { Anchor, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconLinkOff, IconLogout } from '@tabler/icons-react';
import {
  Link,
  type ParsedLocation,
  redirect,
  useLocation,
  useNavigate,
} from '@tanstack/react-router';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { logins } from '../api/clients.js';
import { login } from '../api/login.js';
import { reasonOf, sentenceOf } from '../api/refusal.js';
import design from '../design/design.module.css';
import { PublicPage } from '../design/layout.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { usePasskeySupport } from './passkeys.js';
import { PasskeyButton, SignOnButton } from './sign-in-buttons.view.js';
import { keepIntent, keptIntent } from './sign-on.js';

/** The URL is replaced even on failure, so that the code stays out of the browser's history. */
export async function redeemLinkCode({ hash: code, searchStr }: ParsedLocation) {
  if (!code) return;
  try {
    const caller = login.token() ? await logins.getCaller({}).catch(() => undefined) : undefined;
    login.begin((await logins.signIn({ code, signedInAs: caller?.id })).token);
  } catch (error) {
    const throughProvider = reasonOf(error) === 'SIGN_ON_ONLY';
    if (throughProvider) keepIntent({ linkCode: code });
    const state = throughProvider ? {} : { refusal: sentenceOf(error) };
    redirect({ to: '/sign-in', state, replace: true, throw: true });
  }
  redirect({ to: searchStr === '?then=logins' ? '/logins' : '/', replace: true, throw: true });
}

export function SignInPage() {
  const { state, pathname } = useLocation();
  const { data: signOn, error } = useQuery(SignOnService.method.getSignOn);
  useDocumentTitle('Sign in · Yardmaster');
  return (
    <PublicPage maw={460}>
      <Title order={1}>Sign in to Yardmaster</Title>
      {state.refusal && (
        <Notice icon={IconLinkOff} tone="bad">
          <Sentence text={state.refusal} />
        </Notice>
      )}
      {login.wasLost() && (
        <Notice icon={IconLogout}>Your login has expired, or somebody has ended it.</Notice>
      )}
      <RefusalNotice error={error} />
      {pathname === '/sign-in' && keptIntent().linkCode && (
        <Text c="dimmed" ta="center">
          The account that you sign in with is linked to the person whose recovery link you opened.
        </Text>
      )}
      {signOn?.provider && <SignOnButton provider={signOn.provider} />}
      {signOn?.provider === '' && <SignInOptions />}
      {login.token() && (
        <Anchor component={Link} to="/" size="sm">
          This browser is still signed in. Go to the board
        </Anchor>
      )}
    </PublicPage>
  );
}

/** Lists the ways to sign in when there is no single sign-on. */
function SignInOptions() {
  const { origin, here } = usePasskeySupport();
  const navigate = useNavigate();
  const goOn = () => location.pathname === '/sign-in' && navigate({ to: '/', replace: true });
  return (
    <>
      {here && <PasskeyButton onSignedIn={() => void goOn()}>Sign in with a passkey</PasskeyButton>}
      <Stack className={design.panel} p="lg" gap="sm" bg="var(--page)">
        <Text size="sm">
          <b>Signed in on another browser?</b> Open <i>Logins and passkeys</i> in the account menu
          there, and press <i>Sign in another browser</i>.
        </Text>
        <Text size="sm">
          <b>Signed in nowhere?</b> Ask an admin for a recovery link. They make one under{' '}
          <i>Administration</i>.
        </Text>
        <Text size="sm">
          <b>Do you run this server?</b>{' '}
          <Sentence text="`yardmaster login-link` there prints a link that signs in as its first admin." />
        </Text>
      </Stack>
      {origin && !here && (
        <Anchor href={origin + location.pathname + location.search} size="sm">
          Use a passkey at {new URL(origin).host}
        </Anchor>
      )}
    </>
  );
}
