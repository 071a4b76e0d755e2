import type { ForgeAccess } from '#contracts/release/v1/forge';
import type { Identity, Remote } from '#git';
import { makeForge, remoteOf } from '../forges/forge-classes.js';
import { ForgeError } from '../forges/forge-error.js';
import type { ForgeSettings } from '../forges/forge.js';
import { badRepository, locate } from '../git/location.js';
import {
  findRepository,
  type FoundRepository,
  requireFullHistory,
} from '../git/repository-lookup.js';
import { defaultIdentity } from '../repositories/committers.service.js';
import { badCredential, readCredential, readSettings } from './settings-validation.js';

export interface Connection {
  settings: ForgeSettings;
  found: FoundRepository;
  remote: Remote;
  /** The default commit author. */
  identity: Identity;
}

/** Makes sure that both the forge's API and git accept these settings. */
export async function testConnection(
  settings: ForgeSettings,
  { urlIsNew = true } = {},
): Promise<Connection> {
  try {
    const forge = makeForge(settings);
    const remote = remoteOf(settings.url, () => forge);
    const { defaultBranch } = await forge.connect();
    const found = { ...(await findRepository(settings.url, remote)), defaultBranch };
    if (urlIsNew && settings.kind === 'git') await requireFullHistory(settings.url);
    return { settings, found, remote, identity: await defaultIdentity(forge) };
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    const ofCredential = error.kind === 'credential' || error.kind === 'permission';
    throw (ofCredential ? badCredential : badRepository)(error.message);
  }
}

/** Tests the repository that somebody has typed in for a new project. */
export async function testNewConnection(typed: string, access?: ForgeAccess): Promise<Connection> {
  const { url } = await locate(typed);
  const { kind = '', apiUrl = '', credential } = access ?? {};
  const given = { kind, url, apiUrl, mergeMethod: '', expectedChecks: [] };
  return testConnection(readSettings(given, readCredential(credential)));
}
