import { createHash, randomBytes } from 'node:crypto';

const KINDS = ['login', 'link', 'invite', 'key', 'enrol', 'runner', 'round'] as const;
type TokenKind = (typeof KINDS)[number];

/** The prefix tells the gateway who can verify a token, and secret scanners what it is. */
export function newToken(kind: TokenKind): string {
  return `ym_${kind}_${randomBytes(32).toString('hex')}`;
}

export function tokenKind(token: string): TokenKind | undefined {
  return KINDS.find((kind) => token.startsWith(`ym_${kind}_`));
}

/** Tokens are random and long, so a fast hash is enough. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
