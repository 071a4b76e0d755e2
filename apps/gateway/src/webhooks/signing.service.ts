import { Injectable } from '@nestjs/common';
import { createHmac, randomBytes } from 'node:crypto';
import { Cipher } from '#identity';
import type { WebhookEntity } from './webhook.entity.js';

const PREFIX = 'whsec_';
/** How long the former secret still signs, so that a receiver has time to switch. */
const OVERLAP_MS = 24 * 3_600_000;

/** Makes secrets and signatures by the Standard Webhooks specification. */
@Injectable()
export class SigningService {
  constructor(private readonly cipher: Cipher) {}

  newSecret(webhook: string) {
    const key = randomBytes(32).toString('base64');
    return { shown: PREFIX + key, encrypted: this.cipher.encrypt(key, `webhook ${webhook}`) };
  }

  /** Returns undefined if no secret can be decrypted, as after the loss of an encryption key. */
  headers({ id, secret, formerSecret, renewTime }: WebhookEntity, messageId: string, body: string) {
    const timestamp = Math.floor(Date.now() / 1000);
    const overlaps = formerSecret && renewTime && Date.now() < +renewTime + OVERLAP_MS;
    const signatures = (overlaps ? [secret, formerSecret] : [secret]).flatMap((encrypted) => {
      const key = this.cipher.tryDecrypt(encrypted, `webhook ${id}`);
      if (!key) return [];
      const hmac = createHmac('sha256', Buffer.from(key, 'base64'));
      return `v1,${hmac.update(`${messageId}.${timestamp}.${body}`).digest('base64')}`;
    });
    if (signatures.length === 0) return undefined;
    return {
      'webhook-id': messageId,
      'webhook-timestamp': `${timestamp}`,
      'webhook-signature': signatures.join(' '),
    };
  }
}
