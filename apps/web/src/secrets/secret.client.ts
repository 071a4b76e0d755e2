import { createClient } from '@connectrpc/connect';
import { SecretService } from '#browser-contracts/fleet/v1/secret';
import { transport } from '../api/rpc.client.js';

export const secrets = createClient(SecretService, transport);
