import { createAppAuth } from '@octokit/auth-app';
import type { Octokit } from '@octokit/core';
import { ForgeError, ignoring } from '../forge-error.js';
import type { ForgeSettings } from '../forge.js';
import type { Address } from './api.js';
import { answered } from './errors.js';

/** A token that is handed to git must outlast a slow clone. */
const RENEWAL_MARGIN_MS = 10 * 60_000;

type App = Exclude<NonNullable<ForgeSettings['credential']>, { token: string }>;

/** A personal token as it is, or an app's installation token for this one repository. */
export class Credential {
  private issued?: { token: string; expiresAt: string };
  /** The credentials for submodules, by the full name of their repository. */
  private readonly readers = new Map<string, Credential>();

  constructor(
    private readonly given: ForgeSettings['credential'],
    private readonly repository: Address['repository'],
    private readonly request: Octokit['request'],
    private readonly permissions?: { contents: 'read' },
  ) {}

  async token() {
    if (this.given && 'appId' in this.given) {
      if (!this.issued || Date.parse(this.issued.expiresAt) - Date.now() < RENEWAL_MARGIN_MS) {
        this.issued = await this.issue(this.given);
      }
      return this.issued.token;
    }
    // fetch would quote a token that is not fit for a header in its error.
    if (this.given && /^[!-~]+$/.test(this.given.token)) return this.given.token;
    throw new ForgeError(
      'credential',
      "GitHub needs a token, on one line and without spaces, or an app; set one in the project's settings.",
    );
  }

  /** Returns a token that can fetch another repository, unless the app is not installed there. */
  async readerOf(repository: Address['repository']): Promise<string | undefined> {
    if (!this.given || !('appId' in this.given)) return this.token();
    const name = `${repository.owner}/${repository.repo}`;
    const reader =
      this.readers.get(name) ??
      new Credential(this.given, repository, this.request, { contents: 'read' });
    const token = await reader.token().catch(ignoring('permission'));
    if (token !== undefined) this.readers.set(name, reader);
    return token;
  }

  /** Returns the app's name in URLs, or nothing for a personal token. */
  async appSlug(): Promise<string | undefined> {
    if (!this.given || !('appId' in this.given)) return undefined;
    return (await this.installation(this.given)).app_slug;
  }

  /** Drops the cached tokens after GitHub has rejected one, which may have been revoked. */
  forget() {
    this.issued = undefined;
    this.readers.clear();
  }

  private async issue(app: App) {
    const { appId, privateKey } = app;
    const { owner, repo } = this.repository;
    try {
      const auth = createAppAuth({ appId, privateKey, request: this.request });
      return await auth({
        type: 'installation',
        installationId: (await this.installation(app)).id,
        repositoryNames: [repo],
        permissions: this.permissions,
      });
    } catch (error) {
      if (answered(error, 404, 422)) {
        throw new ForgeError(
          'permission',
          `The GitHub App is not installed on ${owner}/${repo}; install it there.`,
        );
      }
      if (error instanceof ForgeError) throw error;
      throw new ForgeError(
        'credential',
        "The GitHub App's id or private key cannot be read; give the id and the whole .pem file in the project's settings.",
      );
    }
  }

  private async installation({ appId, privateKey }: App) {
    const { token } = await createAppAuth({ appId, privateKey })({ type: 'app' });
    const { data } = await this.request('GET /repos/{owner}/{repo}/installation', {
      ...this.repository,
      headers: { authorization: `bearer ${token}` },
    });
    return data;
  }
}
