import { createClient } from '@connectrpc/connect';
import { WebhookService } from '#browser-contracts/gateway/v1/webhook';
import { transport } from '../api/clients.js';

export const webhooks = createClient(WebhookService, transport);

/** A delivery moves no card, so the board's stream says nothing of it. */
export const polling = { refetchInterval: 2000 };
