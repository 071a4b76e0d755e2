import { jwtVerify, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import { hkdfSync, subtle, type webcrypto } from 'node:crypto';
import type { Caller } from './caller.js';

/** A token's lifetime outlasts any deadline and the drift between the clocks of two hosts. */
const LIFETIME = '2 minutes';

/** Signing and verifying each cost as much as a call does, so a busy caller's token is used again. */
const REUSE_MS = 20_000;
const MOST_KEPT = { max: 2000 };

/** Signs and verifies the identity that travels with a call inside the installation. */
export class Signer {
  private readonly key: Promise<webcrypto.CryptoKey>;
  private readonly signed = new LRUCache<string, { token: string; time: number }>(MOST_KEPT);
  private readonly verified = new LRUCache<string, { caller: Caller; exp: number }>(MOST_KEPT);

  constructor(encryptionKey: string) {
    const secret = hkdfSync('sha256', encryptionKey, '', 'yardmaster identity', 32);
    const algorithm = { name: 'HMAC', hash: 'SHA-256' };
    this.key = subtle.importKey('raw', secret, algorithm, false, ['sign', 'verify']);
  }

  async sign(caller: Caller): Promise<string> {
    const identity = JSON.stringify(caller);
    const known = this.signed.get(identity);
    // Use the wall clock, by which a token expires. The cache's own clock stops while a laptop
    // sleeps.
    const time = Date.now();
    if (known && time - known.time < REUSE_MS) return known.token;
    const token = await new SignJWT({ caller })
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime(LIFETIME)
      .sign(await this.key);
    this.signed.set(identity, { token, time });
    return token;
  }

  /** Rejects unless the token is unexpired and was signed with the same encryption key. */
  async verify(token: string): Promise<Caller> {
    const known = this.verified.get(token);
    if (known && Date.now() < known.exp * 1000) return known.caller;
    const { payload } = await jwtVerify<{ caller: Caller; exp: number }>(token, await this.key, {
      algorithms: ['HS256'],
    });
    this.verified.set(token, payload);
    return payload.caller;
  }
}
