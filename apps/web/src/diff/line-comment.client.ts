import { createClient } from '@connectrpc/connect';
import { type LineComment, LineCommentService } from '#browser-contracts/review/v1/line_comment';
import { transport } from '../api/rpc.client.js';
import type { CommentKind } from '../reviewing/typed-comments.hook.js';

export const lineComments = createClient(LineCommentService, transport);

export type Spot = Pick<LineComment, 'file' | 'line' | 'side' | 'commit'>;

export const ON_LINES: CommentKind<Spot, LineComment> = {
  name: 'line-comments',
  nameOf: ({ commit, side, line, file }) => `${commit} ${side} ${line} ${file}`,
  create: (card, spot, text) => lineComments.createLineComment({ card, ...spot, text }),
  remove: (card, { id }) => lineComments.deleteLineComment({ card, id }),
  update: (card, { id }, text) => lineComments.updateLineComment({ card, id, text }),
};
