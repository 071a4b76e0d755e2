import { useInfiniteQuery } from '@connectrpc/connect-query';
import { KeyService } from '#browser-contracts/gateway/v1/people';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

/** The keys that the caller manages, or those of one project or maker. */
export function useKeys(which: { project?: string; creator?: string } = {}) {
  const query = useInfiniteQuery(
    KeyService.method.listKeys,
    { ...which, pageSize: LARGEST_PAGE, pageToken: '' },
    // Not cached, since a dialog keeps every key that it has once listed.
    { ...paging, refetchInterval: BACKSTOP_MS, gcTime: 0 },
  );
  useEveryPage(query);
  return { keys: query.data?.pages.flatMap((page) => page.keys), error: query.error };
}
