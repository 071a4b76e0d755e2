import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { Cipher } from '#identity';
import { makeForge } from '../forges/forge-classes.js';
import { ForgeError } from '../forges/forge-error.js';
import type { Forge, ForgeSettings } from '../forges/forge.js';
import type { RepositoryEntity } from './repository.entity.js';

/** Makes each project's forge. No other class encrypts or decrypts a forge's secrets. */
@Injectable()
export class ForgesService {
  private readonly made = new Map<string, { from: string; forge: Forge }>();

  constructor(private readonly cipher: Cipher) {}

  /** Reuses a forge until its settings change, since it caches tokens, ETags and rate limits. */
  of(row: RepositoryEntity): Forge {
    const { forge: kind, url, apiUrl, sealedCredential, mergeMethod, expectedChecks } = row;
    const sealed = sealedCredential?.toString('base64');
    const from = JSON.stringify([kind, url, apiUrl, sealed, mergeMethod, expectedChecks]);
    const earlier = this.made.get(row.id);
    if (earlier?.from === from) return earlier.forge;
    const credential = this.credentialOf(row);
    const settings = { kind, url, apiUrl: apiUrl ?? undefined, mergeMethod, expectedChecks };
    const forge = makeForge({ ...settings, credential });
    this.made.set(row.id, { from, forge });
    return forge;
  }

  forget(id: string): void {
    this.made.delete(id);
  }

  credentialOf({ project, sealedCredential }: RepositoryEntity): ForgeSettings['credential'] {
    if (!sealedCredential) return undefined;
    const text = this.open(sealedCredential, 'credential', project);
    return JSON.parse(text) as ForgeSettings['credential'];
  }

  sealCredential(project: string, credential: ForgeSettings['credential']) {
    const context = `forge credential ${project}`;
    return {
      sealedCredential: credential
        ? this.cipher.encrypt(JSON.stringify(credential), context)
        : null,
      appId: credential && 'appId' in credential ? credential.appId : null,
    };
  }

  webhookSecretOf({ project, sealedWebhookSecret }: RepositoryEntity): string {
    return this.open(sealedWebhookSecret, 'webhook secret', project);
  }

  sealNewWebhookSecret(project: string): Buffer {
    return this.cipher.encrypt(randomBytes(32).toString('hex'), `forge webhook secret ${project}`);
  }

  private open(sealed: Buffer, what: 'credential' | 'webhook secret', project: string): string {
    const text = this.cipher.tryDecrypt(sealed, `forge ${what} ${project}`);
    if (text !== undefined) return text;
    const sentence = `The forge's ${what} cannot be decrypted with the server's encryption key; restore the key that it was set under, or replace it with \`yardmaster forge set ${project}\`.`;
    throw new ForgeError('credential', sentence);
  }
}
