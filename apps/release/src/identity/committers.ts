import { Injectable } from '@nestjs/common';
import { isAbsolute } from 'node:path';
import { IsNull } from 'typeorm';
import { Database } from '#database';
import { type Committer, DEFAULT_COMMITTER, formatIdentity, Git, type Identity } from '#git';
import { Cipher } from '#identity';
import { type Forge, ForgeError, isHosted } from '../forges/forge.js';
import { Forges } from '../forges/forges.js';
import { keepFault } from '../reconciler/fault.js';
import { RepositoryRow } from '../repositories/repository.entity.js';
import { parseIdentity } from './identity.rules.js';
import { SigningKey } from './signing-key.js';

const placeOf = (project: string) => `signing key ${project}`;

/** The identity that a project on this forge has unless its owner names another. */
export async function defaultIdentity(forge: Forge): Promise<Identity> {
  const { url } = forge.settings;
  const local = () => (isAbsolute(url) ? configuredUser(new Git(url)) : undefined);
  const found = await (isHosted(forge) ? forge.account() : local());
  return (found && parseIdentity(formatIdentity(found))) ?? DEFAULT_COMMITTER;
}

/** What a commit by hand would get there. The scope `command` holds only Yardmaster's own values. */
async function configuredUser(git: Git): Promise<Identity> {
  const listed = await git.run(['config', '--show-scope', '--null', '--list']);
  const settings = [...listed.matchAll(/([a-z]+)\0([^\n\0]+)\n?([^\0]*)\0/g)];
  const last = (key: string) =>
    settings.findLast(([, scope, name]) => scope !== 'command' && name === key)?.[3] ?? '';
  return { name: last('user.name'), email: last('user.email') };
}

/** Says in whose name a project's commits are written, and is the only one to open its signing key. */
@Injectable()
export class Committers {
  constructor(
    private readonly database: Database,
    private readonly forges: Forges,
    private readonly cipher: Cipher,
  ) {}

  /** Its `sign` throws a ForgeError if the key cannot be decrypted. */
  async of(row: RepositoryRow): Promise<Committer> {
    const identity = await this.identityOf(row);
    if (!row.signCommits) return identity;
    return { ...identity, sign: async (commit) => Promise.resolve(this.keyOf(row).sign(commit)) };
  }

  /** While the repository or the forge cannot be asked, the answer is Yardmaster's own. */
  async identityOf(row: RepositoryRow): Promise<Identity> {
    try {
      return row.commitAuthor ?? row.forgeAccount ?? (await this.lookUp(row));
    } catch (error) {
      keepFault(error);
      return DEFAULT_COMMITTER;
    }
  }

  seal(project: string, key: SigningKey) {
    const sealedSigningKey = this.cipher.encrypt(key.toPem(), placeOf(project));
    return { sealedSigningKey, signingPublicKey: key.publicKey };
  }

  /** A folder's settings are read each time. A forge is asked once, unless connecting already has. */
  private async lookUp(row: RepositoryRow): Promise<Identity> {
    const identity = await defaultIdentity(this.forges.of(row));
    if (row.forge !== 'git') {
      const unchanged = { id: row.id, forge: row.forge, forgeAccount: IsNull() };
      await this.database.manager.update(RepositoryRow, unchanged, { forgeAccount: identity });
    }
    return identity;
  }

  private keyOf({ project, sealedSigningKey }: RepositoryRow): SigningKey {
    const pem = sealedSigningKey && this.cipher.tryDecrypt(sealedSigningKey, placeOf(project));
    if (pem) return SigningKey.fromPem(pem);
    const sentence = `The signing key cannot be decrypted with the server's encryption key; restore the key that it was set under, or give a new signing key with \`yardmaster forge set ${project}\`.`;
    throw new ForgeError('credential', sentence);
  }
}
