import { useQuery } from '@connectrpc/connect-query';
import { Anchor, Button, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Link, useLocation, useNavigate } from '@tanstack/react-router';
import { useState, useSyncExternalStore } from 'react';
import { LoginService } from '#browser-contracts/gateway/v1/login';
import { type Invitation, InvitationService } from '#browser-contracts/gateway/v1/people';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { login } from '../api/login.js';
import { useCommand } from '../design/command.hook.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { submitProps } from '../design/form.view.js';
import { PublicPage } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { addPasskey, usePasskeySupport } from '../login/passkeys.js';
import { PasskeyButton, SignOnButton } from '../login/sign-in-buttons.view.js';
import { invitations } from './people-clients.js';
import { ROLE_WORDS, withArticle } from './role-field.view.js';

export function InvitePage() {
  const token = useSyncExternalStore(login.subscribe, login.token);
  const code = useLocation().hash;
  /** The project that a visitor has just joined. */
  const [joined, setJoined] = useState<string>();
  useDocumentTitle('Invitation · Yardmaster');
  return (
    <PublicPage w={400}>
      {joined ? (
        <PasskeyOffer project={joined} />
      ) : (
        // If the login turns out to have expired, the key changes, and the visitor starts again
        // signed out.
        <Preview
          key={`${token} ${code}`}
          code={code}
          signedIn={token !== null}
          onJoined={setJoined}
        />
      )}
    </PublicPage>
  );
}

interface Visit {
  code: string;
  signedIn: boolean;
  /** This is called instead of going to the project, for a newcomer who could add a passkey. */
  onJoined: (project: string) => void;
}

function Preview(visit: Visit) {
  const { code, signedIn } = visit;
  const { data, error } = useQuery(InvitationService.method.previewInvitation, { code });
  if (data) return <Acceptance invitation={data} {...visit} />;
  return (
    <>
      <LoadingOrError what="This invitation" error={error} />
      {error && signedIn && (
        <Anchor component={Link} to="/" size="sm">
          Go to the board
        </Anchor>
      )}
    </>
  );
}

function Acceptance({ invitation, code, signedIn, onJoined }: Visit & { invitation: Invitation }) {
  const navigate = useNavigate();
  const { data: caller } = useQuery(LoginService.method.getCaller, {}, { enabled: signedIn });
  const { data: signOn } = useQuery(SignOnService.method.getSignOn);
  const passkeySupport = usePasskeySupport();
  const [name, setName] = useState('');
  const accept = useCommand(async () => {
    const { project, login: fresh } = await invitations.acceptInvitation({ code, name });
    const offersPasskey = fresh && passkeySupport.here;
    if (offersPasskey) onJoined(project);
    if (fresh) login.begin(fresh.token);
    if (!offersPasskey) await navigate(toBoardOf(project));
  });
  const { project, inviter, role } = invitation;
  return (
    <>
      <Title order={1}>Join {project} on Yardmaster</Title>
      <Text c="dimmed" ta="center">
        <bdi>{inviter}</bdi> invites you as {withArticle(role)}, who{' '}
        {ROLE_WORDS[role]?.toLowerCase()}
      </Text>
      {!signedIn && signOn?.provider && (
        <SignOnButton
          provider={signOn.provider}
          intent={{ invitationCode: code, destination: `/projects/${project}` }}
        />
      )}
      {(signedIn || !signOn?.provider) && (
        <form {...submitProps(accept.mutate)} style={{ width: '100%' }}>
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
              {!signedIn &&
                ' If you have joined a project here before, sign in first, so that you stay one person.'}
            </Text>
            {!signedIn && passkeySupport.here && (
              <PasskeyButton variant="default">Sign in with a passkey</PasskeyButton>
            )}
          </Stack>
        </form>
      )}
    </>
  );
}

const toBoardOf = (project: string) =>
  ({ to: '/projects/$project', params: { project }, replace: true }) as const;

function PasskeyOffer({ project }: { project: string }) {
  const navigate = useNavigate();
  const add = useCommand(() => addPasskey().then(() => navigate(toBoardOf(project))));
  return (
    <>
      <Title order={1}>You have joined {project}</Title>
      <Text c="dimmed" ta="center">
        There is no password. With a passkey you can sign in again by yourself, in any browser.
      </Text>
      <RefusalNotice error={add.error} />
      <Button size="sm" autoFocus loading={add.isPending} onClick={() => add.mutate()}>
        Add a passkey
      </Button>
      <Button variant="subtle" onClick={() => void navigate(toBoardOf(project))}>
        Not now
      </Button>
    </>
  );
}
