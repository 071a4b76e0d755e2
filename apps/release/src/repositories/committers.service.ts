import { Injectable } from '@nestjs/common';
import { isAbsolute } from 'node:path';
import { IsNull } from 'typeorm';
import { Database } from '#database';
import { type Committer, DEFAULT_COMMITTER, formatIdentity, type Identity } from '#git';
import { Cipher } from '#identity';
import { asRemoteError, ForgeError } from '../forges/forge-error.js';
import { type Forge, isHosted } from '../forges/forge.js';
import { parseIdentity } from '../signing/commit-identity.js';
import { SigningKey } from '../signing/signing-key.js';
import { ForgesService } from './forges.service.js';
import { localUser } from './local-user.js';
import { RepositoryEntity } from './repository.entity.js';

const encryptionContext = (project: string) => `signing key ${project}`;

/** The identity that a project on this forge has unless its owner names another. */
export async function defaultIdentity(forge: Forge): Promise<Identity> {
  const { url } = forge.settings;
  const local = () => (isAbsolute(url) ? localUser(url) : undefined);
  const found = await (isHosted(forge) ? forge.account() : local());
  return (found && parseIdentity(formatIdentity(found))) ?? DEFAULT_COMMITTER;
}

/** Provides the committer of a project's commits. No other class decrypts the signing key. */
@Injectable()
export class CommittersService {
  constructor(
    private readonly database: Database,
    private readonly forges: ForgesService,
    private readonly cipher: Cipher,
  ) {}

  /** The committer's `sign` throws a ForgeError if the key cannot be decrypted. */
  async of(row: RepositoryEntity): Promise<Committer> {
    const identity = await this.identityOf(row);
    if (!row.signCommits) return identity;
    return { ...identity, sign: async (commit) => Promise.resolve(this.keyOf(row).sign(commit)) };
  }

  /** Falls back to Yardmaster's own identity while the repository or the forge is unreachable. */
  async identityOf(row: RepositoryEntity): Promise<Identity> {
    try {
      return row.commitAuthor ?? row.forgeAccount ?? (await this.lookUp(row));
    } catch (error) {
      asRemoteError(error);
      return DEFAULT_COMMITTER;
    }
  }

  seal(project: string, key: SigningKey) {
    const sealedSigningKey = this.cipher.encrypt(key.toPem(), encryptionContext(project));
    return { sealedSigningKey, signingPublicKey: key.publicKey };
  }

  /** Follows changes to a local repository's config, but asks a forge only once. */
  private async lookUp(row: RepositoryEntity): Promise<Identity> {
    const identity = await defaultIdentity(this.forges.of(row));
    if (row.forge !== 'git') {
      const unchanged = { id: row.id, forge: row.forge, forgeAccount: IsNull() };
      await this.database.manager.update(RepositoryEntity, unchanged, { forgeAccount: identity });
    }
    return identity;
  }

  private keyOf({ project, sealedSigningKey }: RepositoryEntity): SigningKey {
    const pem =
      sealedSigningKey && this.cipher.tryDecrypt(sealedSigningKey, encryptionContext(project));
    if (pem) return SigningKey.fromPem(pem);
    const sentence = `The signing key cannot be decrypted with the server's encryption key; restore the key that it was set under, or give a new signing key with \`yardmaster forge set ${project}\`.`;
    throw new ForgeError('credential', sentence);
  }
}
