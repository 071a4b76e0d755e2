import { createClient } from '@connectrpc/connect';
import { ReleaseService } from '#browser-contracts/release/v1/release';
import { transport } from '../api/rpc.client.js';

export const releases = createClient(ReleaseService, transport);
