import { useQuery } from '@connectrpc/connect-query';
import { Anchor, Button, Center, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Link, useLocation, useNavigate } from '@tanstack/react-router';
import { useState, useSyncExternalStore } from 'react';
import { LoginService } from '#browser-contracts/gateway/v1/login';
import { type Invitation, InvitationService } from '#browser-contracts/gateway/v1/people';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { useCommand } from '../api/command.hook.js';
import { Unread } from '../design/empty.view.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { login } from '../login/login.store.js';
import { SignOnButton } from '../login/sign-on.button.js';
import { invitations } from './people.clients.js';
import { ROLE_WORDS } from './role.field.js';

export function InvitePage() {
  const token = useSyncExternalStore(login.subscribe, login.token);
  const code = useLocation().hash;
  useDocumentTitle('Invitation · Yardmaster');
  return (
    <Center component="main" mih="100dvh" pb="12vh" bg="var(--well)">
      <Stack align="center" w={400} p="md">
        <img src="/favicon.svg" alt="" width={44} height={44} />
        {/* A login that turns out to have expired ends, and the visitor begins again with none. */}
        <Preview key={`${token} ${code}`} code={code} signedIn={token !== null} />
      </Stack>
    </Center>
  );
}

interface Visit {
  code: string;
  signedIn: boolean;
}

function Preview({ code, signedIn }: Visit) {
  const { data, error } = useQuery(InvitationService.method.previewInvitation, { code });
  if (data) return <Acceptance invitation={data} code={code} signedIn={signedIn} />;
  return (
    <>
      <Unread what="This invitation" error={error} />
      {error && signedIn && (
        <Anchor component={Link} to="/" size="sm">
          Go to the board
        </Anchor>
      )}
    </>
  );
}

function Acceptance({ invitation, code, signedIn }: Visit & { invitation: Invitation }) {
  const navigate = useNavigate();
  const { data: caller } = useQuery(LoginService.method.getCaller, {}, { enabled: signedIn });
  const { data: signOn } = useQuery(SignOnService.method.getSignOn);
  const [name, setName] = useState('');
  const accept = useCommand(async () => {
    const { project, login: fresh } = await invitations.acceptInvitation({ code, name });
    if (fresh) login.begin(fresh.token);
    await navigate({ to: '/projects/$project', params: { project }, replace: true });
  });
  const { project, inviter, role } = invitation;
  return (
    <>
      <Title order={1}>Join {project} on Yardmaster</Title>
      <Text c="dimmed" ta="center">
        <bdi>{inviter}</bdi> invites you as {/^[ao]/.test(role) ? 'an' : 'a'} {role}, who{' '}
        {ROLE_WORDS[role]?.toLowerCase()}
      </Text>
      {!signedIn && signOn?.provider && <SignOnButton provider={signOn.provider} />}
      {(signedIn || !signOn?.provider) && (
        <form {...submitting(accept.mutate)} style={{ width: '100%' }}>
          <Stack>
            {!signedIn && (
              <TextInput
                label="Your name"
                description="As your teammates will see it."
                autoComplete="name"
                autoFocus
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
            )}
            <RefusalNotice error={accept.error} />
            <Button
              type="submit"
              size="sm"
              disabled={signedIn ? !caller : !name.trim()}
              loading={accept.isPending}
            >
              {caller ? `Join as ${caller.name}` : 'Join'}
            </Button>
            <Text size="xs" c="dimmed" ta="center">
              The link works once, for whoever joins first.
            </Text>
          </Stack>
        </form>
      )}
    </>
  );
}
