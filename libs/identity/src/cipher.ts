import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG = { authTagLength: 16 };

/**
 * Encrypts what a service must be able to read back. `context` is the associated data. It says
 * where a value belongs, such as "secret P/NPM_TOKEN", so that a copy in another row does not
 * decrypt.
 */
export class Cipher {
  private readonly key: Buffer;

  constructor(encryptionKey: string) {
    this.key = Buffer.from(hkdfSync('sha256', encryptionKey, '', 'yardmaster cipher', 32));
  }

  encrypt(text: string, context: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(ALGORITHM, this.key, nonce, TAG).setAAD(Buffer.from(context));
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  }

  /** Throws unless the value was encrypted with this context and the same encryption key. */
  decrypt(sealed: Buffer, context: string): string {
    const body = sealed.subarray(NONCE_BYTES, -TAG.authTagLength);
    const decipher = createDecipheriv(ALGORITHM, this.key, sealed.subarray(0, NONCE_BYTES), TAG)
      .setAAD(Buffer.from(context))
      .setAuthTag(sealed.subarray(-TAG.authTagLength));
    return Buffer.concat([decipher.update(body), decipher.final()]).toString();
  }

  /** Returns undefined where `decrypt` would throw. */
  tryDecrypt(sealed: Buffer, context: string): string | undefined {
    try {
      return this.decrypt(sealed, context);
    } catch {
      return undefined;
    }
  }
}
