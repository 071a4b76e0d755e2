import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { z } from 'zod';
import { Refusal } from '#rpc';
import type { Settings } from '#service';

export interface Certificate {
  cert: Buffer;
  key: Buffer;
}

const file = z.string().transform((path, context) => {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    context.addIssue(`expected the path of a PEM file that this user can read (${code})`);
    return z.NEVER;
  }
});

/** What both ports show to callers. Unset, neither speaks TLS. */
export function readCertificate(settings: Settings): Certificate | undefined {
  const cert = settings.read('TLS_CERT', file.optional());
  const key = settings.read('TLS_KEY', file.optional());
  if (!cert && !key) return undefined;
  if (!cert || !key) throw unusable('go together; set both, or neither');
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const { reason } = error as { reason?: string };
    throw unusable(
      `cannot be used (${reason}); name a PEM certificate and its own key, without a passphrase`,
    );
  }
  return { cert, key };
}

function unusable(cause: string): Refusal {
  const sentence = `The settings YARDMASTER_TLS_CERT and YARDMASTER_TLS_KEY ${cause}.`;
  return new Refusal('INVALID_ARGUMENT', 'SETTING', sentence);
}
