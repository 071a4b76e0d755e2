import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { jwtVerify } from 'jose';
import { ApiError } from './api-error.js';

export type Permissions = Record<string, string | undefined>;

/** What a token allows. Without `repositories`, it opens every repository. */
export interface Grant {
  login: string;
  permissions: Permissions;
  expiresAt: number;
  repositories?: string[];
}

const EVERYTHING: Permissions = {
  metadata: 'read',
  contents: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
  actions: 'write',
  deployments: 'read',
};

/** Personal tokens, and one GitHub App with one installation. */
export class Accounts {
  private readonly grants = new Map<string, Grant>();
  private readonly keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  /** Tests may change the last three fields. `issued` lists the installation tokens given out. */
  readonly app = {
    id: 4711,
    slug: 'yard-app',
    installationId: 815,
    privateKey: this.keys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
    issued: [] as string[],
    installed: true,
    permissions: { ...EVERYTHING },
    tokenSeconds: 3600,
  };

  /** `permissions` overrides the full set: `{ contents: 'read' }`, `{ checks: undefined }`. */
  addToken({ login = 'yard-bot', permissions = {}, expiresAt = Infinity } = {}) {
    return this.issue('github_pat_', {
      login,
      permissions: { ...EVERYTHING, ...permissions },
      expiresAt,
    });
  }

  revoke(token: string) {
    this.grants.delete(token);
  }

  /** `repositories` are names without their owner. */
  installationToken(permissions = this.app.permissions, repositories?: string[]) {
    if (!Object.entries(permissions).every(([name, level]) => allows(this.app, name, level))) {
      throw new ApiError(422, 'The permissions requested are not granted to this installation.');
    }
    const expiresAt = Date.now() + this.app.tokenSeconds * 1000;
    const login = `${this.app.slug}[bot]`;
    const token = this.issue('ghs_', {
      login,
      permissions: { ...permissions },
      expiresAt,
      repositories,
    });
    this.app.issued.push(token);
    return { token, expires_at: new Date(expiresAt).toISOString(), permissions };
  }

  /** Takes the API's `Bearer` and `token`, and git's `Basic`. */
  identify(authorization = '') {
    const [scheme = '', value = ''] = authorization.split(' ');
    const token = /^basic$/i.test(scheme) ? atob(value).split(':')[1] : value;
    const grant = this.grants.get(token ?? '');
    if (!grant || grant.expiresAt <= Date.now()) throw new ApiError(401, 'Bad credentials');
    return grant;
  }

  async identifyApp(authorization = '') {
    const claims = await jwtVerify(authorization.replace(/^bearer /i, ''), this.keys.publicKey)
      .then(({ payload }) => payload)
      .catch(() => undefined);
    if (Number(claims?.iss) !== this.app.id) {
      throw new ApiError(401, 'A JSON web token could not be decoded');
    }
  }

  private issue(prefix: string, grant: Grant) {
    const token = prefix + randomBytes(18).toString('hex');
    this.grants.set(token, grant);
    return token;
  }
}

export const allows = (
  { permissions }: { permissions: Permissions },
  name: string,
  level?: string,
) => [level, 'write'].includes(permissions[name]);

/** To a token that is not for it, a repository does not exist. */
export const opens = ({ repositories }: Grant, name: string) =>
  repositories?.includes(name) ?? true;
