import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { HOME, HomeFile, inHome } from './files.js';
import { stateFile } from './state.js';

export interface Secrets {
  encryptionKey: string;
  postgresPassword: string;
  natsPassword: string;
}

export const secretsFile = new HomeFile<Partial<Secrets>>('secrets.json');

/** The encryption key from the environment, trimmed as a service trims it. */
export const configuredKey = () => process.env.YARDMASTER_ENCRYPTION_KEY?.trim();

/** The key that a server started from this shell would use. */
export const currentKey = () => configuredKey() || secretsFile.read()?.encryptionKey;

export function readSecrets(): Secrets {
  const { encryptionKey, postgresPassword, natsPassword } = secretsFile.read() ?? {};
  if (!encryptionKey || !postgresPassword || !natsPassword) {
    throw new Error(
      `${secretsFile.path} is missing or damaged, and the data in ${HOME} cannot be opened without it; restore it from a backup, or move the folder away to start afresh.`,
    );
  }
  return { encryptionKey: configuredKey() || encryptionKey, postgresPassword, natsPassword };
}

/** Generates secrets only in a folder that was never used, since new ones could not open old data. */
export function ensureSecrets(): Secrets {
  if (![secretsFile.path, stateFile.path, inHome('postgres')].some((path) => existsSync(path))) {
    const secret = () => randomBytes(32).toString('hex');
    secretsFile.write({
      encryptionKey: secret(),
      postgresPassword: secret(),
      natsPassword: secret(),
    });
  }
  return readSecrets();
}
