import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { In } from 'typeorm';
import {
  ForgeSettings as Message,
  type UpdateForgeSettingsRequest,
} from '#contracts/release/v1/forge';
import type { ConnectRepositoryRequest } from '#contracts/release/v1/repository';
import { Database, type Transaction } from '#database';
import { formatIdentity } from '#git';
import type { Caller } from '#identity';
import { checkVersion, Refusal } from '#refusal';
import { noSuchProject } from '#service';
import { locate } from '../git/location.js';
import { chooseBase } from '../git/repository-lookup.js';
import { PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { CommittersService } from '../repositories/committers.service.js';
import { ForgesService } from '../repositories/forges.service.js';
import { withProjectLock } from '../repositories/project-locks.js';
import { RepositoryEntity, requireRepository } from '../repositories/repository.entity.js';
import { WakeupsService } from '../repositories/wakeups.service.js';
import { readCommitAuthor } from '../signing/commit-identity.js';
import { SigningKey } from '../signing/signing-key.js';
import { type Connection, testConnection, testNewConnection } from './connection-test.js';
import { badCredential, hostsOf, readCredential, readSettings } from './settings-validation.js';

const FIELDS = [
  'kind',
  'url',
  'apiUrl',
  'mergeMethod',
  'expectedChecks',
  'baseBranch',
  'commitAuthor',
  'signCommits',
] as const;
/** These fields decide which hosts the server calls, and which repository a credential opens. */
const LOCATION_FIELDS = ['kind', 'url', 'apiUrl'] as const;

export function messageOf(row: RepositoryEntity): Omit<Message, 'effectiveCommitAuthor'> {
  const { forge: kind, url, baseBranch, mergeMethod, expectedChecks } = row;
  return {
    ...{ kind, url, baseBranch, mergeMethod, expectedChecks },
    apiUrl: row.apiUrl ?? '',
    credentialKind: row.appId ? 'app' : row.sealedCredential ? 'token' : 'none',
    appId: row.appId ?? '',
    commitAuthor: row.commitAuthor ? formatIdentity(row.commitAuthor) : '',
    signCommits: row.signCommits,
    signingPublicKey: row.signingPublicKey,
    version: row.settingsVersion,
  };
}

/** Stores a project's forge settings after they have passed a connection test. */
@Injectable()
export class ForgeSettingsService {
  constructor(
    private readonly database: Database,
    private readonly forges: ForgesService,
    private readonly wakeups: WakeupsService,
    private readonly committers: CommittersService,
  ) {}

  find(project: string): Promise<RepositoryEntity> {
    return requireRepository(this.database.manager, project);
  }

  /** The board's transaction may roll back after this call, so a repeat replaces the row. */
  async connect(request: ConnectRepositoryRequest): Promise<RepositoryEntity> {
    const { project } = request;
    const commitAuthor = readCommitAuthor(request.commitAuthor);
    const connection = await testNewConnection(request.url, request.forge);
    const row = {
      ...this.columnsOf(project, connection),
      ...{ project, id: `${project}-${randomUUID()}`, commitAuthor, settingsVersion: 0 },
      ...{ signCommits: false, sealedSigningKey: null, signingPublicKey: '' },
      baseBranch: chooseBase(connection.found, request.baseBranch),
      sealedWebhookSecret: this.forges.sealNewWebhookSecret(project),
    };
    await this.database.manager.upsert(RepositoryEntity, row, ['project']);
    return row;
  }

  async update(request: UpdateForgeSettingsRequest, caller: Caller): Promise<RepositoryEntity> {
    const { project } = request;
    const row = await this.find(project);
    checkVersion(request.version, row.settingsVersion, `The repository of ${project}`);
    const before = messageOf(row);
    const changes = changesOf(request);
    const typed = { ...before, ...changes };
    const moves = LOCATION_FIELDS.some((field) => typed[field] !== before[field]);
    if (moves && !(caller.kind === 'person' && caller.admin)) {
      const sentence = 'Only an admin changes the forge, its URL or its API URL; ask one.';
      throw new Refusal('PERMISSION_DENIED', 'ADMIN', sentence);
    }
    if (moves) typed.url = (await locate(typed.url)).url;

    const given = readCredential(request.credential);
    const leavesForge = typed.kind === 'git' && before.kind !== 'git';
    if (leavesForge) Object.assign(typed, { apiUrl: '', expectedChecks: [] });
    const credential = given ?? (leavesForge ? undefined : this.forges.credentialOf(row));
    const settings = readSettings(typed, credential);
    const newHost = hostsOf(settings).find((host) => !hostsOf(row).includes(host));
    if (newHost && credential && !given) {
      throw badCredential(`The stored credential is not for ${newHost}; give one that is.`);
    }
    const commitAuthor = readCommitAuthor(typed.commitAuthor);
    const signing = this.signingOf(row, typed.signCommits, request.signingKey);
    const urlIsNew = moves || 'url' in changes;
    const connection = await testConnection(settings, { urlIsNew });
    // An update that gives the URL again after a branch was renamed gets the new default branch.
    const isGone = urlIsNew && !connection.found.branches.includes(row.baseBranch);
    const wanted = changes.baseBranch ?? (isGone ? '' : undefined);
    const baseBranch = wanted === undefined ? row.baseBranch : chooseBase(connection.found, wanted);
    const columns = {
      ...this.columnsOf(project, connection),
      ...signing,
      ...{ baseBranch, commitAuthor, settingsVersion: row.settingsVersion + 1 },
    };
    const write = () =>
      this.database.transaction(async (tx) => {
        await this.save(tx, row, columns);
        if (moves) await forgetForgePulls(tx, project);
      });
    await (moves || baseBranch !== row.baseBranch ? this.betweenRuns(project, write) : write());
    return { ...row, ...columns };
  }

  async renewWebhookSecret(project: string): Promise<RepositoryEntity> {
    const sealedWebhookSecret = this.forges.sealNewWebhookSecret(project);
    await this.database.manager.update(RepositoryEntity, { project }, { sealedWebhookSecret });
    return this.find(project);
  }

  /** Takes the project's lock, since a reconcile run in progress would merge by the old settings. */
  private async betweenRuns(project: string, write: () => Promise<void>): Promise<void> {
    if (await withProjectLock(this.database, project, write)) return;
    const sentence = `The repository of ${project} is in use just now; try again in a minute.`;
    throw new Refusal('ABORTED', 'BUSY', sentence);
  }

  /** Optimistic locking: fails if somebody changed the row during the slow connection test. */
  private async save(tx: Transaction, read: RepositoryEntity, columns: Partial<RepositoryEntity>) {
    const { project } = read;
    const lock = { mode: 'for_no_key_update' } as const;
    const now = await tx.findOne(RepositoryEntity, { where: { project }, lock });
    if (!now) throw noSuchProject(project);
    // The account is filled in on first use, so a difference there is no conflict.
    if (!isDeepStrictEqual({ ...now, forgeAccount: null }, { ...read, forgeAccount: null })) {
      const sentence = 'Somebody has changed these settings meanwhile; look, and try again.';
      throw new Refusal('ABORTED', 'STALE_VERSION', sentence);
    }
    await tx.update(RepositoryEntity, { project }, columns);
    await this.wakeups.wake(tx, { project });
  }

  private signingOf(
    { project, sealedSigningKey }: RepositoryEntity,
    wanted: boolean,
    typed: string,
  ) {
    const given = typed.trim() ? SigningKey.read(typed) : undefined;
    const key = given ?? (wanted && !sealedSigningKey ? SigningKey.generate() : undefined);
    return { signCommits: wanted || !!given, ...(key && this.committers.seal(project, key)) };
  }

  private columnsOf(project: string, { settings, identity }: Connection) {
    const { kind: forge, url, apiUrl = null, mergeMethod, expectedChecks, credential } = settings;
    const sealed = this.forges.sealCredential(project, credential);
    const forgeAccount = forge === 'git' ? null : identity;
    return { forge, url, apiUrl, mergeMethod, expectedChecks, forgeAccount, ...sealed };
  }
}

/** Pull request numbers differ on another forge, so live ones must be found again by branch. */
function forgetForgePulls(tx: Transaction, project: string) {
  const live = { project, state: In(['draft', 'open']) };
  return tx.update(PullRequestEntity, live, { forgePull: null, sentFields: null, forgeChecks: [] });
}

function changesOf({ settings = Message.create(), updateMask = [] }: UpdateForgeSettingsRequest) {
  const changes = updateMask.map((path) => {
    const name = path.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    const field = FIELDS.find((each) => each === name);
    if (field) return [field, settings[field]] as const;
    const sentence = `"${path}" cannot be changed; the mask takes ${FIELDS.join(', ')}.`;
    throw new Refusal('INVALID_ARGUMENT', 'UPDATE_MASK', sentence);
  });
  return Object.fromEntries(changes) as Partial<Message>;
}
