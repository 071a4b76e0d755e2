import { createClient } from '@connectrpc/connect';
import { DemoService } from '#browser-contracts/demo/v1/demo';
import { transport } from '../api/rpc.client.js';

export const demos = createClient(DemoService, transport);
