import { Button, Group, Stack, Text } from '@mantine/core';
import { IconLink } from '@tabler/icons-react';
import { useState } from 'react';
import { InvitationService } from '#browser-contracts/gateway/v1/people';
import { useAllPages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { useCommand } from '../design/command.hook.js';
import { Heading } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { OneTimeSecret } from '../design/one-time-secret.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { capitalised, dateAndTime } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { invitations } from './people-clients.js';
import { RoleField } from './role-field.view.js';

export function Invitations() {
  const project = useProject().project.key;
  const query = useAllPages(
    InvitationService.method.listInvitations,
    { project },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  const open = query.data?.pages.flatMap((page) => page.invitations) ?? [];
  const [role, setRole] = useState('member');
  const invite = useCommand(() => invitations.createInvitation({ project, role }));
  const revoke = useCommand(async (invitation: string) => {
    await invitations.revokeInvitation({ project, invitation });
    if (invitation === invite.data?.invitation?.id) invite.reset();
  }, 'The invitation was not revoked');
  const form = (
    <Group gap="xs">
      <RoleField aria-label="Invite as" size="xs" w={120} value={role} onChange={setRole} />
      <Button
        leftSection={<IconLink size={14} />}
        loading={invite.isPending}
        onClick={() => invite.mutate()}
      >
        Make a link
      </Button>
    </Group>
  );
  return (
    <Stack component="section" aria-label="Invitations" mt="lg">
      <Heading title="Invitations" action={form}>
        Make a link for each person, and send it yourself.
      </Heading>
      <RefusalNotice error={invite.error ?? query.error} />
      {invite.data && (
        <OneTimeSecret label="Invitation link" secret={invite.data.url} onDone={invite.reset}>
          The first to accept this link joins as {invite.data.invitation?.role}.
        </OneTimeSecret>
      )}
      <SteadyList
        aria-label="Open invitations"
        items={open}
        keyOf={byId}
        nameOf={({ role }) => `Invitation as ${role}`}
      >
        {({ id, role, inviter, expireTime }) => (
          <>
            <Text inherit fw={500} w={70}>
              {capitalised(role)}
            </Text>
            <Text inherit c="dimmed" flex="1 1 160px">
              From <bdi>{inviter}</bdi>, good until {dateAndTime(expireTime)}
            </Text>
            <Button
              variant="default"
              loading={revoke.isPending && revoke.variables === id}
              onClick={() => revoke.mutate(id)}
            >
              Revoke
            </Button>
          </>
        )}
      </SteadyList>
    </Stack>
  );
}
