import type { SecretFingerprint } from '#contracts/fleet/v1/secret';
import { digestOf, PREFIX_BYTES, prefixHash } from './fingerprint.js';

export interface Match {
  name: string;
  /** The text that was found. */
  value: string;
}

/** Finds secrets in bytes by their fingerprints, in one pass however many secrets there are. */
export class SecretScanner {
  private readonly byPrefix = new Array<SecretFingerprint[] | undefined>(2 ** 16);
  private readonly longest: number;

  constructor(fingerprints: SecretFingerprint[]) {
    for (const each of fingerprints) (this.byPrefix[each.prefixHash] ??= []).push(each);
    this.longest = fingerprints.reduce((most, { length }) => Math.max(most, length), 0);
  }

  get isEmpty(): boolean {
    return this.longest === 0;
  }

  /** Each value is returned once. */
  scan(bytes: Buffer): Match[] {
    const names = new Map<string, string>();
    for (let at = 0; at + PREFIX_BYTES <= bytes.length; at++) {
      const candidates = this.byPrefix[prefixHash(bytes, at)];
      if (!candidates) continue;
      for (const { name, length, salt, digest } of candidates) {
        const window = bytes.subarray(at, at + length);
        if (digestOf(window, salt) === digest) names.set(window.toString(), name);
      }
    }
    return [...names].map(([value, name]) => ({ name, value }));
  }

  /** Returns a function that scans one piece of a stream after another, across their edges. */
  stream(): (piece: Buffer) => Match[] {
    let tail = Buffer.alloc(0);
    return (piece) => {
      const bytes = Buffer.concat([tail, piece]);
      tail = bytes.subarray(Math.max(0, bytes.length - this.longest + 1));
      return this.scan(bytes);
    };
  }

  mask(text: string): string {
    const longestFirst = this.scan(Buffer.from(text)).sort(
      (one, other) => other.value.length - one.value.length,
    );
    return longestFirst.reduce((masked, { value }) => masked.replaceAll(value, '[masked]'), text);
  }
}
