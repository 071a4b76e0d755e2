import {
  createHash,
  createPrivateKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
} from 'node:crypto';
import { Refusal } from '#refusal';
import { badKey, readPrivateKey } from './openssh-key.js';
import { mpint, strings, uint32 } from './ssh-wire.js';

const MAGIC = Buffer.from('SSHSIG');
/** The namespace in which git verifies, a reserved field, and the hash of what is signed. */
const SCOPE = strings('git', '', 'sha512');
const CURVE_HASHES: Record<string, string> = {
  'P-256': 'sha256',
  'P-384': 'sha384',
  'P-521': 'sha512',
};

interface Scheme {
  type: string;
  /** What follows the type in the public key. */
  fields: (string | Buffer)[];
  sign(data: Buffer): Buffer;
}

/**
 * Signs as `ssh-keygen -Y sign` does, by OpenSSH's PROTOCOL.sshsig. That program reads its key
 * from a file, where a crash would leave it for any process of the same user to read.
 */
export class SigningKey {
  private readonly scheme: Scheme;

  private constructor(private readonly key: KeyObject) {
    this.scheme = schemeOf(key);
  }

  static generate(): SigningKey {
    return new SigningKey(generateKeyPairSync('ed25519').privateKey);
  }

  /** Parses a key that a person has supplied. */
  static read(text: string): SigningKey {
    try {
      return new SigningKey(readPrivateKey(text));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw badKey(
        'That is not an SSH private key of the type ed25519, ecdsa or rsa; give the whole file that `ssh-keygen -t ed25519` writes, and not the .pub file beside it.',
      );
    }
  }

  static fromPem(pem: string): SigningKey {
    return new SigningKey(createPrivateKey(pem));
  }

  toPem(): string {
    return this.key.export({ type: 'pkcs8', format: 'pem' }).toString();
  }

  /** The public key, as a line of a .pub file. */
  get publicKey(): string {
    return `${this.scheme.type} ${this.blob().toString('base64')}`;
  }

  /** Returns the armoured signature. */
  sign(text: string): string {
    const digest = createHash('sha512').update(text).digest();
    const signature = this.scheme.sign(Buffer.concat([MAGIC, SCOPE, strings(digest)]));
    const whole = [MAGIC, uint32(1), strings(this.blob()), SCOPE, strings(signature)];
    const lines = Buffer.concat(whole)
      .toString('base64')
      .replace(/.{70}(?=.)/g, '$&\n');
    return `-----BEGIN SSH SIGNATURE-----\n${lines}\n-----END SSH SIGNATURE-----\n`;
  }

  private blob(): Buffer {
    return strings(this.scheme.type, ...this.scheme.fields);
  }
}

/** Follows RFC 8709, RFC 8332 and RFC 5656. */
function schemeOf(key: KeyObject): Scheme {
  const { kty, crv = '', ...jwk } = key.export({ format: 'jwk' });
  const field = (name: 'x' | 'y' | 'n' | 'e') => Buffer.from(jwk[name] ?? '', 'base64url');
  if (crv === 'Ed25519') {
    const type = 'ssh-ed25519';
    return { type, fields: [field('x')], sign: (data) => strings(type, sign(null, data, key)) };
  }
  if (kty === 'RSA') {
    return {
      type: 'ssh-rsa',
      fields: [mpint(field('e')), mpint(field('n'))],
      sign: (data) => strings('rsa-sha2-512', sign('sha512', data, key)),
    };
  }
  const hash = CURVE_HASHES[crv];
  if (!hash) throw new Error('SSH has no such type of key.');
  const curve = crv.replace('P-', 'nistp');
  const type = `ecdsa-sha2-${curve}`;
  return {
    type,
    fields: [curve, Buffer.concat([Buffer.of(4), field('x'), field('y')])],
    sign(data) {
      const pair = sign(hash, data, { key, dsaEncoding: 'ieee-p1363' });
      const [r, s] = [pair.subarray(0, pair.length / 2), pair.subarray(pair.length / 2)];
      return strings(type, strings(mpint(r), mpint(s)));
    },
  };
}
