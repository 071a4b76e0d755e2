import express, { type ErrorRequestHandler, type Router } from 'express';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { Refusal } from '#rpc';
import type { Peers } from '#service';
import { sendRefusal } from './refusal.response.js';

const LARGEST_MIB = 3;
/** GitHub gives up after ten seconds. */
const DEADLINE_MS = 8000;

export const webhookPath = (project: string) => `/webhooks/${project}`;

/** Forges have no login, so the release service verifies a signature over the bytes as they came. */
export function webhookRoute(peers: Peers): Router {
  const forges = peers.client(ForgeServiceDefinition);
  const raw = express.raw({ type: () => true, inflate: false, limit: LARGEST_MIB * 2 ** 20 });
  const refuse: ErrorRequestHandler = (error, _request, response, next) => {
    if (response.headersSent) return next(error);
    const sentence = `The webhook cannot be read; send uncompressed JSON within the limit of ${LARGEST_MIB} MiB.`;
    const unread = new Refusal('INVALID_ARGUMENT', 'WEBHOOK_BODY', sentence);
    sendRefusal(response, error instanceof Refusal ? error : unread);
  };
  return express
    .Router()
    .post(webhookPath(':project'), raw, async (request, response) => {
      const headers = Object.entries(request.headers).map(
        ([name, value]) => [name, String(value)] as const,
      );
      const webhook = {
        project: String(request.params.project),
        headers: Object.fromEntries(headers),
        body: request.body as Buffer | undefined,
      };
      await forges.receiveWebhook(webhook, { deadlineMs: DEADLINE_MS });
      response.status(204).end();
    })
    .use(refuse);
}
