import { createHash } from 'node:crypto';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Repository } from '#contracts/release/v1/repository';
import { type Committer, DEFAULT_COMMITTER, Git, GitError } from '#git';
import { Refusal } from '#refusal';
import { fingerprintsOf, SecretScanner } from '#secret-scan';
import type { Logger } from '#telemetry';
import { type RunnerFolder, segment } from '../disk/runner-folder.js';
import { type Gateway, retryUntilReachable } from '../gateway-client.js';
import type { Programs } from '../programs/programs.js';
import { NeedsPerson } from './held-back.js';
import { Mirror } from './mirror.js';
import { pushFailure } from './push-failure.js';

/** This is few enough for a forge's limits on connections, and for a small machine. */
const PUSHES_AT_ONCE = 4;

export const savedRefOf = (card: string, name: string) =>
  `refs/yardmaster/saved/${segment(card)}/${name}`;

export interface Heads {
  baseBranch: string;
  /** The base branch's commit. */
  base: string;
  branches: Map<string, string>;
}

export interface OriginServices {
  folder: RunnerFolder;
  gateway: Gateway;
  programs: Programs;
  logger: Logger;
  /** This is aborted when the runner stops. */
  signal: AbortSignal;
}

/** A project's repository, as the runner reaches it: from outside the sandbox, with the credential. */
export class Origin {
  readonly mirror: Mirror;
  /** Holds a mirror for each submodule. */
  readonly submodulesPath: string;
  private readonly submodules = new Map<string, Mirror>();
  private readonly pushes = pLimit(PUSHES_AT_ONCE);

  constructor(
    public repository: Repository,
    private readonly services: OriginServices,
  ) {
    this.mirror = this.newMirror(services.folder.mirror(repository.project), repository.url);
    this.submodulesPath = services.folder.submoduleMirrors(repository.project);
  }

  /** The project's settings may have changed since the last job. */
  update(repository: Repository): void {
    this.repository = repository;
    this.mirror.remote = this.remoteAt(repository.url);
  }

  get committer(): Committer {
    const { project, commitAuthor = DEFAULT_COMMITTER, signsCommits } = this.repository;
    const sign = async (commit: string) => {
      const { repositories } = this.services.gateway;
      return (await this.ask((options) => repositories.signCommit({ project, commit }, options)))
        .signature;
    };
    return { ...commitAuthor, ...(signsCommits && { sign }) };
  }

  submoduleMirror(url: string): Mirror {
    const digest = createHash('sha256').update(url).digest('hex').slice(0, 16);
    const path = join(this.submodulesPath, `${digest}.git`);
    const mirror = this.submodules.get(url) ?? this.newMirror(path, url);
    this.submodules.set(url, mirror);
    return mirror;
  }

  async fetch(baseBranch = this.repository.baseBranch): Promise<Heads> {
    const { url, project } = this.repository;
    const branches = await this.mirror.fetch().catch((error: Error) => {
      const remedy =
        this.repository.forge === 'git'
          ? 'check that it is there, and that git on the runner can read it'
          : "check that it can reach the forge, and the credential in the project's settings";
      const sentence = `The runner could not fetch ${url} (${error.message}); ${remedy}, then run the card again.`;
      throw new Refusal('ABORTED', 'FETCH_FAILED', sentence);
    });
    const base = branches.get(baseBranch);
    if (base) return { baseBranch, base, branches };
    const change =
      baseBranch === this.repository.baseBranch
        ? `name the new base with \`yardmaster project set ${project} --base BRANCH\``
        : "change the card's base";
    const sentence = `${url} has no branch named ${baseBranch}; push it or, if it was renamed, ${change}, then run the card again.`;
    throw new NeedsPerson('FAILED_PRECONDITION', 'NO_BASE_BRANCH', sentence);
  }

  /** Returns a commit that a job names: one that the last fetch brought, or the card's saved work. */
  async requireCommit(commit: string, card: string): Promise<string> {
    if (await this.mirror.has(commit)) return commit;
    await this.mirror.fetchRefs(savedRefOf(card, '*'));
    if (await this.mirror.has(commit)) return commit;
    const sentence = `No branch of ${this.repository.url} has the commit ${commit}; push it again, then run the card again.`;
    throw new Refusal('NOT_FOUND', 'NO_SUCH_COMMIT', sentence);
  }

  /** Pushes, never by force. Fencing: `confirmLease` is awaited last, after any wait for other pushes. */
  push(from: string, commit: string, ref: string, confirmLease?: () => Promise<void>) {
    const { remote, signal } = this.mirror;
    const args = ['push', '--porcelain', '--no-recurse-submodules', '--', remote.url];
    return this.pushes(async () => {
      await confirmLease?.();
      try {
        await new Git(from, remote).run([...args, `${commit}:${ref}`], { signal });
      } catch (error) {
        throw error instanceof GitError ? pushFailure(error, ref, this.repository) : error;
      }
    });
  }

  /** Recognises the project's secrets as they are now, and this runner's model keys. */
  async secretScanner(): Promise<SecretScanner> {
    const { gateway, programs } = this.services;
    const { project } = this.repository;
    const { fingerprints } = await this.ask((options) =>
      gateway.secrets.listSecretFingerprints({ project }, options),
    );
    const keys = programs.keys().flatMap(([name, value]) => fingerprintsOf(name, value));
    return new SecretScanner([...fingerprints, ...keys]);
  }

  private newMirror(path: string, url: string): Mirror {
    const { signal, logger } = this.services;
    const warn = (err: unknown) => logger.warn({ err, path }, 'A mirror could not be packed');
    return new Mirror(path, this.remoteAt(url), signal, warn);
  }

  /** The forge's credential may expire, so it is asked for anew for each command, and kept nowhere. */
  private remoteAt(url: string) {
    const authorization = async () => {
      const { project, forge, url: own } = this.repository;
      if (forge === 'git') return undefined;
      const request = { project, submoduleUrl: url === own ? undefined : url };
      const { forges } = this.services.gateway;
      const lent = await this.ask((options) => forges.getGitCredential(request, options));
      return lent.url === url ? lent.authorization : undefined;
    };
    return { url, authorization };
  }

  private ask<T>(call: (options: { signal: AbortSignal }) => Promise<T>): Promise<T> {
    const { signal } = this.services;
    return retryUntilReachable(signal, () => call({ signal }));
  }
}
