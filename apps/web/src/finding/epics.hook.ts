import { useInfiniteQuery } from '@connectrpc/connect-query';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { useProject } from '../projects/project.context.js';

export function useEpics(enabled: boolean) {
  const { project } = useProject();
  const query = useInfiniteQuery(
    CardService.method.listCards,
    { project: project.key, filter: { types: ['epic'] }, pageSize: LARGEST_PAGE, pageToken: '' },
    { ...paging, enabled },
  );
  useEveryPage(query);
  return query.data?.pages.flatMap((page) => page.cards);
}
