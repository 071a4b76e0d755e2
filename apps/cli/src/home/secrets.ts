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

/** As a service reads it. */
export const configuredKey = () => process.env.YARDMASTER_ENCRYPTION_KEY?.trim();

export function readSecrets(): Secrets {
  const { encryptionKey, postgresPassword, natsPassword } = secretsFile.read() ?? {};
  if (!encryptionKey || !postgresPassword || !natsPassword) {
    throw new Error(
      `${secretsFile.path} is missing or damaged, and the data in ${HOME} cannot be opened without it; restore it from a backup, or move the folder away to start afresh.`,
    );
  }
  return { encryptionKey: configuredKey() || encryptionKey, postgresPassword, natsPassword };
}

/** Secrets are made only for a folder that has never been started: new ones would lock its data. */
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
