import { createClient } from '@connectrpc/connect';
import { ReportCommentService } from '#browser-contracts/review/v1/report';
import { transport } from '../api/rpc.client.js';

export const reportComments = createClient(ReportCommentService, transport);
