import type { ForgeKind } from '#forge-kinds';
import type { Remote } from '#git';
import type { Forge, ForgeSettings } from './forge.js';
import { GitForge } from './git/git-forge.js';
import { GiteaForge } from './gitea/gitea-forge.js';
import { GitHubForge } from './github/github-forge.js';

/** The implementation of each forge in the registry. */
const CLASSES: Record<ForgeKind, new (settings: ForgeSettings) => Forge> = {
  git: GitForge,
  github: GitHubForge,
  gitea: GiteaForge,
};

export const makeForge = (settings: ForgeSettings) => new CLASSES[settings.kind](settings);

/** Gives git a repository's URL, and a way to get the forge's current credential. */
export function remoteOf(url: string, forge: () => Forge): Remote {
  return { url, authorization: async () => (await forge().gitAccess()).authorization };
}
