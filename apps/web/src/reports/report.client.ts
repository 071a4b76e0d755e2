import { createClient } from '@connectrpc/connect';
import type { Anchor } from '#anchors';
import { type ReportComment, ReportCommentService } from '#browser-contracts/review/v1/report';
import { transport } from '../api/rpc.client.js';
import type { CommentKind } from '../reviewing/typed-comments.hook.js';

export const reportComments = createClient(ReportCommentService, transport);

export const ON_PASSAGES: CommentKind<Anchor, ReportComment> = {
  name: 'report-comments',
  nameOf: ({ prefix, quote, suffix }) => JSON.stringify([prefix, quote, suffix]),
  create: (card, anchor, text) => reportComments.createReportComment({ card, anchor, text }),
  remove: (card, { id }) => reportComments.deleteReportComment({ card, id }),
  update: (card, { id }, text) => reportComments.updateReportComment({ card, id, text }),
};
