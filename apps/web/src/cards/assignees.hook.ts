import { useQuery } from '@connectrpc/connect-query';
import { WorkflowService } from '#browser-contracts/board/v1/workflow';
import { MemberService } from '#browser-contracts/gateway/v1/people';
import { LARGEST_PAGE } from '../api/paging.hook.js';

/** The people and agents who can be assigned a project's cards. */
export function useAssignees(project: string, enabled: boolean) {
  const members = useQuery(
    MemberService.method.listMembers,
    { project, pageSize: LARGEST_PAGE },
    { enabled },
  ).data?.members;
  const agents = useQuery(WorkflowService.method.getWorkflow, { project }, { enabled }).data
    ?.workflow?.agents;
  return [
    ...(members ?? [])
      .filter(({ role }) => role !== 'viewer')
      .map(({ person, name }) => ({ who: { case: 'person' as const, value: person }, name })),
    ...(agents ?? []).map(({ name }) => ({ who: { case: 'agent' as const, value: name }, name })),
  ];
}
