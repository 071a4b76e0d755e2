import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Webhook } from '../forge.js';

export function verifyWebhook(
  headers: Record<string, string>,
  body: Buffer,
  secret: string,
): Webhook | undefined {
  const expected = Buffer.from(createHmac('sha256', secret).update(body).digest('hex'));
  const given = Buffer.from(headers['x-gitea-signature'] ?? '');
  if (!secret || given.length !== expected.length || !timingSafeEqual(given, expected))
    return undefined;
  return { commit: headers['x-gitea-event'] === 'status' ? commitOf(body) : undefined };
}

/** A webhook that was set up to send a form still wakes the project. */
function commitOf(body: Buffer): string | undefined {
  try {
    return (JSON.parse(body.toString()) as { sha?: string }).sha;
  } catch {
    return undefined;
  }
}
