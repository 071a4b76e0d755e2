import { WebhookService } from '#browser-contracts/gateway/v1/webhook';
import { clientOf } from '../api/clients.js';

export const webhooks = clientOf(WebhookService);

/** Webhooks are polled, because a delivery moves no card, and so no stream reports it. */
export const polling = { refetchInterval: 2000 };
