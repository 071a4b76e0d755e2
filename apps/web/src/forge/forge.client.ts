import { createClient } from '@connectrpc/connect';
import { ForgeService } from '#browser-contracts/release/v1/forge';
import { transport } from '../api/rpc.client.js';

export const forges = createClient(ForgeService, transport);
