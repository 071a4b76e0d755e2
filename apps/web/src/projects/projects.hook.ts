import { useInfiniteQuery } from '@connectrpc/connect-query';
import { ProjectService } from '#browser-contracts/board/v1/project';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';

export function useProjects() {
  const query = useInfiniteQuery(
    ProjectService.method.listProjects,
    { pageSize: LARGEST_PAGE, pageToken: '' },
    paging,
  );
  useEveryPage(query);
  return { projects: query.data?.pages.flatMap((page) => page.projects), error: query.error };
}
