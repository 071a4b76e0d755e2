import { createHmac, randomBytes } from 'node:crypto';
import type { SecretFingerprint } from '#contracts/fleet/v1/secret';

/** A secret has at least this many bytes. */
export const PREFIX_BYTES = 8;

/** A line or a JSON string that is key material, and not a heading, a name or an address. */
const TOKEN = /(?<=^[ \t]*|"|\\n)[\w+/=.~-]{32,}(?=[ \t\r]*$|"|\\n)/gm;

export function prefixHash(bytes: Buffer, at: number): number {
  const mixed = Math.imul(bytes.readInt32LE(at), 0x9e3779b1) ^ bytes.readInt32LE(at + 4);
  return Math.imul(mixed, 0x85ebca6b) >>> 16;
}

export const digestOf = (bytes: Buffer, salt: string) =>
  createHmac('sha256', salt).update(bytes).digest('hex');

/**
 * A fingerprint is enough to recognise a secret, but not to read it. The tokens inside a secret get
 * fingerprints too, since a key of several lines is still that key when it has been indented or
 * taken out of its JSON.
 */
export function fingerprintsOf(name: string, value: string): SecretFingerprint[] {
  const salt = randomBytes(16).toString('hex');
  return [...new Set([value.trim(), ...(value.match(TOKEN) ?? [])])]
    .map((text) => Buffer.from(text))
    .filter(({ length }) => length >= PREFIX_BYTES)
    .map((bytes) => ({
      name,
      length: bytes.length,
      prefixHash: prefixHash(bytes, 0),
      salt,
      digest: digestOf(bytes, salt),
    }));
}
