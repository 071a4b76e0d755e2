import { existsSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { Git } from '#git';
import {
  isLocal,
  isNetworkUrl,
  overHttp,
  readSubmodules,
  resolveUrl,
  type Submodule,
} from './gitmodules.js';
import { fetchLfs } from './lfs.js';
import type { Mirror } from './mirror.js';
import type { Origin } from './origin.js';

export interface FetchedSubmodule {
  /** The superproject's folder, from the root of the checkout. */
  above: string;
  name: string;
  path: string;
  /** The URL as git in the checkout resolves it. */
  url: string;
  /** This is unset if the runner may not or could not fetch it. The job then tries by itself. */
  mirror?: Mirror;
  problem?: string;
}

/** A repository that has submodules: the project's, or one of its submodules. */
interface Superproject {
  folder: string;
  /** Its URL as a checkout has it. */
  url: string;
  /** The base for relative URLs. It differs from `url` for a person's checkout, which has its own origin. */
  upstream: string;
  /** Its git folder in a person's checkout, which may have the submodules already. */
  localGitFolder?: string;
}

/**
 * Fetches submodules into mirrors of their own, with the runner's access. That access is lent only
 * to the URLs that the base branch names: an agent that could name one would get to read any
 * repository that the runner can.
 */
export class Submodules {
  constructor(
    private readonly origin: Origin,
    private readonly base: string,
  ) {}

  /** Returns outer submodules before inner ones. Without `refresh`, a mirror with the pin is not fetched. */
  async fetchAll(git: Git, commit: string, refresh: boolean): Promise<FetchedSubmodule[]> {
    const modules = await readSubmodules(git, commit);
    if (modules.length === 0) return [];
    return this.fetchBelow(await this.project(), modules, await this.onBase(), refresh);
  }

  /** Whether the submodule's repository has the pin. Unset if the base does not name its URL. */
  async hasPin(module: Submodule): Promise<boolean | undefined> {
    const trusted = (await this.onBase()).find(({ url }) => url === module.url);
    if (!trusted) return undefined;
    const { mirror } = await this.fetch(await this.project(), module, false);
    return mirror !== undefined;
  }

  private onBase(): Promise<Submodule[]> {
    return readSubmodules(this.origin.mirror.git, this.base);
  }

  private async fetchBelow(
    above: Superproject,
    modules: Submodule[],
    trusted: Submodule[],
    refresh: boolean,
  ): Promise<FetchedSubmodule[]> {
    const fetched: FetchedSubmodule[] = [];
    for (const module of modules.filter(({ skipped }) => !skipped)) {
      const url = resolveUrl(module.url, above.url);
      const known = trusted.find((each) => each.url === module.url);
      const { mirror, problem } = known ? await this.fetch(above, module, refresh) : {};
      const { name, path } = module;
      fetched.push({ above: above.folder, name, path, url, mirror, problem });
      if (!mirror) continue;
      await fetchLfs(mirror, [module.commit], module.commit);
      const inner = await readSubmodules(mirror.git, module.commit);
      const superproject = {
        folder: posix.join(above.folder, path),
        url,
        upstream: resolveUrl(module.url, above.upstream),
        localGitFolder: localCopyOf(module, above),
      };
      fetched.push(...(await this.fetchBelow(superproject, inner, inner, refresh)));
    }
    return fetched;
  }

  private async fetch(above: Superproject, module: Submodule, refresh: boolean) {
    const { repository } = this.origin;
    const url = resolveUrl(module.url, above.upstream);
    const allowed = isNetworkUrl(url) || (isLocal(url) && isAbsolute(repository.url));
    const remote = repository.forge === 'git' ? url : overHttp(url, repository.url);
    const sources = [allowed && remote, localCopyOf(module, above)].filter((each) => !!each);
    let problem = allowed ? undefined : `${url} is not a URL that the runner fetches`;
    for (const source of sources as string[]) {
      const mirror = this.origin.submoduleMirror(source);
      if (!refresh && (await mirror.has(module.commit))) return { mirror };
      const failure = await mirror
        .fetch()
        .then(() => mirror.recordDefaultBranch())
        .catch((error: Error) => error.message);
      if (await mirror.fetchCommit(module.commit)) return { mirror };
      problem ??= failure ?? `${source} has no commit ${module.commit}`;
    }
    return { problem };
  }

  private async project(): Promise<Superproject> {
    const { url } = this.origin.repository;
    if (!isAbsolute(url)) return { folder: '.', url, upstream: url };
    const git = new Git(url);
    const upstream = await git.run(['config', '--default', url, 'remote.origin.url']);
    const localGitFolder = await git.run(['rev-parse', '--absolute-git-dir']);
    return { folder: '.', url, upstream, localGitFolder };
  }
}

function localCopyOf({ name }: Submodule, { localGitFolder }: Superproject): string | undefined {
  if (!localGitFolder || name.split('/').includes('..')) return undefined;
  const path = join(localGitFolder, 'modules', name);
  return existsSync(path) ? path : undefined;
}
