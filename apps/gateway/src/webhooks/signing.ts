import { Injectable } from '@nestjs/common';
import { createHmac, randomBytes } from 'node:crypto';
import { Cipher } from '#identity';
import type { WebhookRow } from './webhook.entity.js';

const PREFIX = 'whsec_';
/** The time that a receiver has to take up a new secret. */
const OVERLAP_MS = 24 * 3_600_000;

/** Secrets and signatures as the Standard Webhooks specification has them. */
@Injectable()
export class Signing {
  constructor(private readonly cipher: Cipher) {}

  newSecret(webhook: string) {
    const key = randomBytes(32).toString('base64');
    return { shown: PREFIX + key, sealed: this.cipher.encrypt(key, `webhook ${webhook}`) };
  }

  /** Nothing if no secret can be decrypted, as after the loss of an encryption key. */
  headers({ id, secret, formerSecret, renewTime }: WebhookRow, messageId: string, body: string) {
    const timestamp = Math.floor(Date.now() / 1000);
    const overlaps = formerSecret && renewTime && Date.now() < +renewTime + OVERLAP_MS;
    const signatures = (overlaps ? [secret, formerSecret] : [secret]).flatMap((sealed) => {
      const key = this.cipher.tryDecrypt(sealed, `webhook ${id}`);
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
