import { createClient } from '@connectrpc/connect';
import { ReleaseService } from '#browser-contracts/release/v1/release';
import { transport } from '../api/clients.js';

export const releases = createClient(ReleaseService, transport);
