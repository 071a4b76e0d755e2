import { readFile } from 'node:fs/promises';
import { Cipher } from '#identity';
import { secretsFile } from '../home/secrets.js';
import type { Manifest } from './archive.js';

/** The key that a server started from this shell would use. */
export function keyAtHand(): string | undefined {
  return process.env.YARDMASTER_ENCRYPTION_KEY || secretsFile.read()?.encryptionKey;
}

export function opens({ keyCheck }: Manifest, key: string): boolean {
  try {
    new Cipher(key).decrypt(Buffer.from(keyCheck, 'base64'), 'key check');
    return true;
  } catch {
    return false;
  }
}

/** Takes a file with the key alone, or a copy of secrets.json. */
export async function readKeyFile(path: string): Promise<string> {
  const text = await readFile(path, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(
      `${path} cannot be read (${code}); name the file that holds the encryption key.`,
    );
  });
  return /"encryptionKey":\s*"([^"]+)"/.exec(text)?.[1] ?? text.trim();
}
