import type { ForgeAccess } from '#contracts/release/v1/forge';
import type { Identity, Remote } from '#git';
import { Refusal } from '#refusal';
import { ForgeError, type ForgeSettings } from '../forges/forge.js';
import { makeForge, remoteOf } from '../forges/forges.js';
import { badRepository, locate } from '../git-forge/location.js';
import { findRepository, type FoundRepository } from '../git-forge/repository.finder.js';
import { requireWhole } from '../git-forge/source.rules.js';
import { defaultIdentity } from '../identity/committers.js';
import { badCredential, readCredential, readSettings } from './forge-settings.rules.js';

export interface Tried {
  settings: ForgeSettings;
  found: FoundRepository;
  remote: Remote;
  /** The default commit author. */
  identity: Identity;
}

/** Makes sure that both the forge's API and git take these settings. */
export async function tryForge(settings: ForgeSettings, { urlIsNew = true } = {}): Promise<Tried> {
  try {
    const forge = makeForge(settings);
    const remote = remoteOf(settings.url, () => forge);
    const { defaultBranch } = await forge.connect();
    const found = { ...(await findRepository(settings.url, remote)), defaultBranch };
    if (urlIsNew && settings.kind === 'git') await requireWhole(settings.url);
    return { settings, found, remote, identity: await defaultIdentity(forge) };
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    const ofCredential = error.kind === 'credential' || error.kind === 'permission';
    throw (ofCredential ? badCredential : badRepository)(error.message);
  }
}

/** Tries a repository as somebody has typed it for a new project. */
export async function tryNewForge(typed: string, access?: ForgeAccess): Promise<Tried> {
  const { url } = await locate(typed);
  const { kind = '', apiUrl = '', credential } = access ?? {};
  const given = { kind, url, apiUrl, mergeMethod: '', expectedChecks: [] };
  return tryForge(readSettings(given, readCredential(credential)));
}

/** For an RPC that meets a fault of the forge. One that passes by itself may be asked again. */
export function refusalOf({ kind, message }: ForgeError): Refusal {
  const passes = kind === 'down' || kind === 'rate_limit';
  return new Refusal(passes ? 'UNAVAILABLE' : 'FAILED_PRECONDITION', 'FORGE', message);
}

export function refuseForgeError(error: unknown): never {
  throw error instanceof ForgeError ? refusalOf(error) : error;
}
