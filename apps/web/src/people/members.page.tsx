import { Stack } from '@mantine/core';
import { MemberService } from '#browser-contracts/gateway/v1/people';
import { useAllPages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import { Invitations } from './invitations.view.js';
import { MemberRow } from './member-row.view.js';

export function MembersPage() {
  const { project, is } = useProject();
  const query = useAllPages(
    MemberService.method.listMembers,
    { project: project.key },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  const members = query.data?.pages.flatMap((page) => page.members);
  return (
    <Stack maw={760}>
      <Heading title="Members">
        {is('owner')
          ? 'A change of role applies at once.'
          : 'Only an owner invites people and changes their roles.'}
      </Heading>
      {!members && <LoadingOrError what="The members" error={query.error} />}
      <SteadyList
        aria-label="Members"
        items={members}
        keyOf={({ person }) => person}
        nameOf={({ name }) => name}
      >
        {(member) => <MemberRow member={member} />}
      </SteadyList>
      {is('owner') && <Invitations />}
    </Stack>
  );
}
