import { createClient } from '@connectrpc/connect';
import { WebhookService } from '#browser-contracts/gateway/v1/webhook';
import { transport } from '../api/clients.js';

export const webhooks = createClient(WebhookService, transport);

/** Webhooks are polled, because a delivery moves no card, and so no stream reports it. */
export const polling = { refetchInterval: 2000 };
