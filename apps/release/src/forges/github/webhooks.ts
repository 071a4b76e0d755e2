import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { Webhook } from '../forge.js';

const checked = z.object({ head_sha: z.string() }).optional();
const Payload = z.object({ sha: z.string().optional(), check_run: checked, check_suite: checked });

export function verifyWebhook(
  headers: Record<string, string>,
  body: Buffer,
  secret: string,
): Webhook | undefined {
  const given = Buffer.from(headers['x-hub-signature-256'] ?? '');
  const right = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  if (!secret || given.length !== right.length || !timingSafeEqual(given, right)) return undefined;
  return { commit: commitOf(body) };
}

function commitOf(body: Buffer) {
  const text = body.toString();
  // A hook's content type is a form unless its owner chooses JSON.
  const json = text.startsWith('payload=') ? new URLSearchParams(text).get('payload') : text;
  try {
    const { sha, check_run: run, check_suite: suite } = Payload.parse(JSON.parse(json ?? ''));
    return sha ?? (run ?? suite)?.head_sha;
  } catch {
    // The signature is valid, so the webhook still wakes the project.
    return undefined;
  }
}
