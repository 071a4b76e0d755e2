import express, { type ErrorRequestHandler, type Router } from 'express';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { Refusal } from '#refusal';
import type { Peers } from '#service';
import { readBody, sendRefusal } from './http-body.js';

const LARGEST_MIB = 3;
/** GitHub gives up after ten seconds. */
const DEADLINE_MS = 8000;

export const webhookPath = (project: string) => `/webhooks/${project}`;

function unreadable(): Refusal {
  const sentence = `The webhook cannot be read; send uncompressed JSON within the limit of ${LARGEST_MIB} MiB.`;
  return new Refusal('INVALID_ARGUMENT', 'WEBHOOK_BODY', sentence);
}

/** Passes on a forge's webhook. Forges have no login; release verifies the raw body's signature. */
export function forgeWebhookRoute(peers: Peers): Router {
  const forges = peers.client(ForgeServiceDefinition);
  const refuse: ErrorRequestHandler = (error, _request, response, next) => {
    if (response.headersSent) return next(error);
    sendRefusal(response, error instanceof Refusal ? error : unreadable());
  };
  return express
    .Router()
    .post(webhookPath(':project'), async (request, response) => {
      const body = await readBody(request, response, LARGEST_MIB * 2 ** 20);
      if (!body || (request.get('content-encoding') ?? 'identity') !== 'identity')
        throw unreadable();
      const headers = Object.entries(request.headers).map(
        ([name, value]) => [name, String(value)] as const,
      );
      const webhook = {
        project: String(request.params.project),
        headers: Object.fromEntries(headers),
        body,
      };
      await forges.receiveWebhook(webhook, { deadlineMs: DEADLINE_MS });
      response.status(204).end();
    })
    .use(refuse);
}
