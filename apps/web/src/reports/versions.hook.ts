import { useInfiniteQuery } from '@connectrpc/connect-query';
import type { Card } from '#browser-contracts/board/v1/card';
import { ReportService } from '#browser-contracts/review/v1/report';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';

export function useVersions({ key, type }: Card) {
  const query = useInfiniteQuery(
    ReportService.method.listReportVersions,
    { card: key, pageSize: LARGEST_PAGE, pageToken: '' },
    { ...paging, enabled: type === 'analysis' },
  );
  useEveryPage(query);
  return { versions: query.data?.pages.flatMap((page) => page.versions), error: query.error };
}
