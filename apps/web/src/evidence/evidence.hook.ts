import { useInfiniteQuery, useQuery } from '@connectrpc/connect-query';
import { useEffect, useMemo } from 'react';
import { LineCommentService } from '#browser-contracts/review/v1/line_comment';
import { VerdictService } from '#browser-contracts/review/v1/verdict';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { useCard } from '../card-page/card.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

/** Another service hears of a change to a card when the browser does, so the first reading can be early. */
const REREAD_AFTER_MS = [300, 1200, 4000];

export function useRereading(refetch: (options: { cancelRefetch: boolean }) => Promise<unknown>) {
  const card = useCard();
  useEffect(() => {
    const reread = () => void refetch({ cancelRefetch: false });
    const timers = REREAD_AFTER_MS.map((ms) => setTimeout(reread, ms));
    return () => timers.forEach(clearTimeout);
  }, [card, refetch]);
}

export function useEvidence() {
  const { data, error, refetch } = useQuery(
    VerdictService.method.getEvidence,
    { card: useCard().key },
    { refetchInterval: BACKSTOP_MS },
  );
  useRereading(refetch);
  return { evidence: data, error };
}

export function useLineComments() {
  const query = useInfiniteQuery(
    LineCommentService.method.listLineComments,
    { card: useCard().key, pageSize: LARGEST_PAGE, pageToken: '' },
    { ...paging, refetchInterval: BACKSTOP_MS },
  );
  const { data, error, refetch } = query;
  useEveryPage(query);
  useRereading(refetch);
  const comments = useMemo(() => data?.pages.flatMap((page) => page.comments), [data]);
  return { comments, lastReviewed: data?.pages[0]?.lastReviewedCommit, error };
}
