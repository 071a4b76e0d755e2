import { createClient } from '@connectrpc/connect';
import { LineCommentService } from '#browser-contracts/review/v1/line_comment';
import { transport } from '../api/rpc.client.js';

export const lineComments = createClient(LineCommentService, transport);
