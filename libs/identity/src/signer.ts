import { jwtVerify, SignJWT } from 'jose';
import { hkdfSync, subtle, type webcrypto } from 'node:crypto';
import type { Caller } from './caller.js';

/** Outlasts any deadline and the drift between the clocks of two hosts. */
const LIFETIME = '2 minutes';

/** Signs and verifies the identity that travels with a call inside the installation. */
export class Signer {
  private readonly key: Promise<webcrypto.CryptoKey>;

  constructor(encryptionKey: string) {
    const secret = hkdfSync('sha256', encryptionKey, '', 'yardmaster identity', 32);
    const algorithm = { name: 'HMAC', hash: 'SHA-256' };
    this.key = subtle.importKey('raw', secret, algorithm, false, ['sign', 'verify']);
  }

  async sign(caller: Caller): Promise<string> {
    return new SignJWT({ caller })
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime(LIFETIME)
      .sign(await this.key);
  }

  /** Rejects unless a holder of the same encryption key signed it lately. */
  async verify(signed: string): Promise<Caller> {
    const { payload } = await jwtVerify<{ caller: Caller }>(signed, await this.key, {
      algorithms: ['HS256'],
    });
    return payload.caller;
  }
}
