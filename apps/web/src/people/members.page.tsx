import { useInfiniteQuery } from '@connectrpc/connect-query';
import { Stack } from '@mantine/core';
import { MemberService } from '#browser-contracts/gateway/v1/people';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { Unread } from '../design/empty.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';
import { Heading } from '../design/layout.view.js';
import { Invitations } from './invitations.view.js';
import { MemberRow } from './member-row.view.js';

export function MembersTab() {
  const { project, is } = useProject();
  const query = useInfiniteQuery(
    MemberService.method.listMembers,
    { project: project.key, pageSize: LARGEST_PAGE, pageToken: '' },
    { ...paging, refetchInterval: BACKSTOP_MS },
  );
  useEveryPage(query);
  const members = query.data?.pages.flatMap((page) => page.members);
  return (
    <Stack maw={760}>
      <Heading title="Members">
        {is('owner')
          ? 'A change of role applies at once.'
          : 'Only an owner invites people and changes their roles.'}
      </Heading>
      {!members && <Unread what="The members" error={query.error} />}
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
