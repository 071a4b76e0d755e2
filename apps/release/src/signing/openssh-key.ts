import { createPrivateKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import { Refusal } from '#refusal';
import { unsigned, WireReader } from './ssh-wire.js';

const ARMOUR = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)-----END OPENSSH PRIVATE KEY-----/;
const MAGIC = 'openssh-key-v1\0';

/** No refusal here may quote the input, which is a secret. */
export const badKey = (sentence: string) =>
  new Refusal('INVALID_ARGUMENT', 'SIGNING_KEY', sentence);

const hasPassphrase = () =>
  badKey(
    'The signing key has a passphrase, which the server could not type; take it off a copy with `ssh-keygen -p -N "" -f COPY`.',
  );

/** Reads a key as `ssh-keygen` writes it: in the format of OpenSSH's PROTOCOL.key, or as PEM. */
export function readPrivateKey(text: string): KeyObject {
  const [, body] = ARMOUR.exec(text) ?? [];
  if (!body && /^-----BEGIN ENCRYPTED|^Proc-Type: 4,ENCRYPTED/m.test(text)) throw hasPassphrase();
  if (!body) return createPrivateKey(text.trim());

  const file = new WireReader(Buffer.from(body, 'base64'));
  if (file.bytes(MAGIC.length).toString() !== MAGIC) throw new Error('Not an OpenSSH key.');
  if (file.string().toString() !== 'none') throw hasPassphrase();
  // Skip the key derivation's name and options, the number of keys, and the public key.
  void [file.string(), file.string(), file.uint32(), file.string()];
  const secret = new WireReader(file.string());
  // Skip the two check numbers, which would reveal a wrong passphrase.
  secret.bytes(8);
  return createPrivateKey({ format: 'jwk', key: readFields(secret) });
}

function readFields(key: WireReader): JsonWebKey {
  const type = key.string().toString();
  if (type === 'ssh-ed25519') {
    const [x, pair] = [key.string(), key.string()];
    return { kty: 'OKP', crv: 'Ed25519', ...encoded({ x, d: pair.subarray(0, 32) }) };
  }
  if (type === 'ssh-rsa') {
    const next = () => unsigned(key.string());
    const [n, e, d, qi, p, q] = [next(), next(), next(), next(), next(), next()];
    const [dp, dq] = [exponentFor(d, p), exponentFor(d, q)];
    return { kty: 'RSA', ...encoded({ n, e, d, qi, p, q, dp, dq }) };
  }
  if (type.startsWith('ecdsa-sha2-nistp')) {
    const [curve, point, scalar] = [key.string(), key.string(), unsigned(key.string())];
    const size = (point.length - 1) / 2;
    const [x, y] = [point.subarray(1, -size), point.subarray(-size)];
    const d = Buffer.concat([Buffer.alloc(size - scalar.length), scalar]);
    return { kty: 'EC', crv: curve.toString().replace('nistp', 'P-'), ...encoded({ x, y, d }) };
  }
  throw new Error('A type of key that cannot sign here.');
}

/** OpenSSH leaves out the exponents that Node wants for each prime. */
function exponentFor(d: Buffer, prime: Buffer): Buffer {
  const number = (bytes: Buffer) => BigInt(`0x${bytes.toString('hex')}`);
  const hex = (number(d) % (number(prime) - 1n)).toString(16);
  return Buffer.from(hex.length % 2 ? `0${hex}` : hex, 'hex');
}

const encoded = (fields: Record<string, Buffer>) =>
  Object.fromEntries(Object.entries(fields).map(([name, n]) => [name, n.toString('base64url')]));
