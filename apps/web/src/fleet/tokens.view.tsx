import { Button, Stack } from '@mantine/core';
import { IconTag } from '@tabler/icons-react';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { useAllPages } from '../api/paging.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { Heading, RowText } from '../design/layout.view.js';
import { Mark } from '../design/mark.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { dateAndTime } from '../design/words.js';
import { fleet, polling } from './fleet-client.js';

export function Tokens() {
  const query = useAllPages(FleetService.method.listEnrolmentTokens, {}, polling);
  const revoke = useCommand(async (id: string) => {
    const answer = await choose({
      title: `Revoke the token ${id}?`,
      message: 'No further runner can enrol with it. Those that have enrolled stay.',
      answers: { revoke: 'Revoke' },
    });
    if (answer) await fleet.revokeEnrolmentToken({ id });
  }, 'The token was not revoked');
  const tokens = query.data?.pages.flatMap((page) => page.tokens);
  if (!tokens?.length) return null;
  return (
    <Stack gap="sm">
      <Heading title="Enrolment tokens">
        Whoever has one of these can add a runner. A token ends when its maker stops being an admin.
      </Heading>
      <SteadyList aria-label="Enrolment tokens" items={tokens} keyOf={byId} nameOf={({ id }) => id}>
        {(token) => (
          <>
            <RowText
              name={token.reusable ? `Reusable, ${token.uses} enrolled so far` : 'Single-use'}
              flex="1 1 260px"
              py={4}
            >
              {token.id} · {token.projects.join(', ') || 'Every project'} · Until{' '}
              {dateAndTime(token.expireTime)}
            </RowText>
            {token.tags.map((tag) => (
              <Mark key={tag} icon={IconTag}>
                {tag}
              </Mark>
            ))}
            <Button variant="default" onClick={() => revoke.mutate(token.id)}>
              Revoke
            </Button>
          </>
        )}
      </SteadyList>
    </Stack>
  );
}
