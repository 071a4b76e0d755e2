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

  headers({ id, secret, formerSecret, renewTime }: WebhookRow, messageId: string, body: string) {
    const timestamp = Math.floor(Date.now() / 1000);
    const overlaps = formerSecret && renewTime && Date.now() < +renewTime + OVERLAP_MS;
    const signatures = (overlaps ? [secret, formerSecret] : [secret]).map((sealed) => {
      const key = Buffer.from(this.cipher.decrypt(sealed, `webhook ${id}`), 'base64');
      const hmac = createHmac('sha256', key).update(`${messageId}.${timestamp}.${body}`);
      return `v1,${hmac.digest('base64')}`;
    });
    return {
      'webhook-id': messageId,
      'webhook-timestamp': `${timestamp}`,
      'webhook-signature': signatures.join(' '),
    };
  }
}
