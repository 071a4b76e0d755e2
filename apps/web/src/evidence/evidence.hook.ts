import { useQuery } from '@connectrpc/connect-query';
import { useEffect, useMemo } from 'react';
import { LineCommentService } from '#browser-contracts/review/v1/line_comment';
import { VerdictService } from '#browser-contracts/review/v1/verdict';
import { useAllPages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { useCard } from '../card-page/card.hook.js';

/**
 * Other services learn of a card's change at the same time as the browser, so the first refetch can
 * be too early. It is repeated after these delays.
 */
const REFETCH_AFTER_MS = [300, 1200, 4000];

export function useRefetchOnCardChange(
  refetch: (options: { cancelRefetch: boolean }) => Promise<unknown>,
) {
  const card = useCard();
  useEffect(() => {
    const reread = () => void refetch({ cancelRefetch: false });
    const timers = REFETCH_AFTER_MS.map((ms) => setTimeout(reread, ms));
    return () => timers.forEach(clearTimeout);
  }, [card, refetch]);
}

export function useEvidence() {
  const { data, error, refetch } = useQuery(
    VerdictService.method.getEvidence,
    { card: useCard().key },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  useRefetchOnCardChange(refetch);
  return { evidence: data, error };
}

export function useLineComments() {
  const query = useAllPages(
    LineCommentService.method.listLineComments,
    { card: useCard().key },
    { refetchInterval: FALLBACK_POLL_MS },
  );
  const { data, error, refetch } = query;
  useRefetchOnCardChange(refetch);
  const comments = useMemo(() => data?.pages.flatMap((page) => page.comments), [data]);
  return { comments, lastReviewed: data?.pages[0]?.lastReviewedCommit, error };
}
