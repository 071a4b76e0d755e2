import type { Anchor } from '#anchors';
import type { Card } from '#browser-contracts/board/v1/card';
import {
  type ReportComment,
  ReportCommentService,
  ReportService,
} from '#browser-contracts/review/v1/report';
import { clientOf } from '../api/clients.js';
import { useAllPages } from '../api/paging.hook.js';
import type { CommentKind } from '../reviewing/typed-comments.hook.js';

export const reportComments = clientOf(ReportCommentService);

export const ON_PASSAGES: CommentKind<Anchor, ReportComment> = {
  name: 'report-comments',
  nameOf: ({ prefix, quote, suffix }) => JSON.stringify([prefix, quote, suffix]),
  create: (card, anchor, text) => reportComments.createReportComment({ card, anchor, text }),
  remove: (card, { id }) => reportComments.deleteReportComment({ card, id }),
  update: (card, { id }, text) => reportComments.updateReportComment({ card, id, text }),
};

export function useVersions({ key, type }: Card) {
  const query = useAllPages(
    ReportService.method.listReportVersions,
    { card: key },
    { enabled: type === 'analysis' },
  );
  return { versions: query.data?.pages.flatMap((page) => page.versions), error: query.error };
}
