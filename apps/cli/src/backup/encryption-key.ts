import { resolve } from 'node:path';
import { Cipher } from '#identity';
import { configuredKey, secretsFile } from '../home/secrets.js';
import { readTextFile } from '../input/text-file.js';
import type { Manifest } from './archive.js';

const LARGEST_KEY_FILE = 64 * 1024;

/** The key that a server started from this shell would use. */
export function keyAtHand(): string | undefined {
  return configuredKey() || secretsFile.read()?.encryptionKey;
}

export function opens({ keyCheck }: Manifest, key: string): boolean {
  return new Cipher(key).tryDecrypt(Buffer.from(keyCheck, 'base64'), 'key check') !== undefined;
}

/** Takes a file with the key alone, or a copy of secrets.json. */
export async function readKeyFile(path: string): Promise<string> {
  const text = await readTextFile(resolve(path), LARGEST_KEY_FILE);
  return /"encryptionKey":\s*"([^"]+)"/.exec(text)?.[1] ?? text.trim();
}
